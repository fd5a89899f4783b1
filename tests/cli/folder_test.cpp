#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

/// The folder f has two files, and the folder links has only links that lead to them.
class Folder : public Commands {
 protected:
  Folder() { ok("mkdir -p f/a links; printf 1 >f/a/b; printf 2 >f/c; ln -s ../f/a ../f/c links/"); }

  const std::vector<std::string> records_{format_digest(oracle::sha256("1")) + "  a/b",
                                          format_digest(oracle::sha256("2")) + "  c"};
  const std::string root_ = hex_root(SchemeId::bitcoin, records_);
};

TEST_F(Folder, HasOneRootOnEveryEngine) {
  for (const SchemeId scheme : kSha256Schemes) {
    for (const char* options : {"", "--device vulkan", "--cross-check"}) {
      EXPECT_EQ(ok(formatted("vkmr -r f --scheme {} {}", scheme_name(scheme), options)),
                hex_root(scheme, records_) + "  f\n");
    }
  }
  EXPECT_EQ(ok("ln -s f link; (ulimit -n 12; vkmr -r ./f/ link links) | cut -c -64 | uniq"),
            root_ + "\n");
  EXPECT_EQ(ok("vkmr -r f --save-state s >/dev/null; vkmr merge s"), root_ + "\n");
}

TEST_F(Folder, EveryCommandObeysTheRuleForLinks) {
  ok("ln -s a links/d");
  EXPECT_EQ(ok("vkmr count -r links; vkmr count -r --links record links"), "3  links\n3  links\n");
  fails("vkmr count -r --links skip links", 2, "no files");
  for (const char* rule : {"follow", "record"}) {
    ok(
        formatted("vkmr prove -r --links {0} links --path c | vkmr verify --root $(vkmr -r --links "
                  "{0} links | cut -c -64)",
                  rule));
  }
  EXPECT_THAT(run("vkmr -r --diff f links").out, ::testing::HasSubstr("new         d/b\n"));
  EXPECT_THAT(run("vkmr -r --links record --diff f links").out,
              ::testing::HasSubstr("new         d\n"));
  EXPECT_THAT(run("vkmr -r --tag links >R; echo >>f/c; vkmr -c R").out,
              ::testing::HasSubstr("FAILED"));
}

TEST_F(Folder, TagsOfRelease110SkipLinksButNeedAFile) {
  ok("ln -s nothing f/link; vkmr -r --links skip --tag f >R; vkmr -c R");
  EXPECT_THAT(shell_.read("R"), ::testing::Not(::testing::HasSubstr("links")));
  const Outcome outcome = run("sed 's/(f)/(links)/' R | vkmr -c");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("the folder has no files"));
}

TEST_F(Folder, SaysWhatItSkipsUnlessQuiet) {
  const Outcome outcome = run("ln -s c f/to; mkfifo f/pipe; vkmr -r --links skip f");
  EXPECT_EQ(outcome.out, root_ + "  f\n");
  EXPECT_EQ(outcome.err,
            "vkmr: f: left out the special file pipe\nvkmr: f: left out the symbolic link to\n");
  EXPECT_EQ(run("vkmr -qr --links skip f").err, "");
}

TEST_F(Folder, MustNotHoldTheOutputOfTheRun) {
  fails("vkmr -r f --save-state f/a/s", 2, "this run would save f/a/s in it");
  fails("vkmr -r links --save-tree f/a/t", 2, "this run would save f/a/t in it");
  EXPECT_EQ(ok("vkmr -r f"), root_ + "  f\n");
  fails("vkmr -r f >f/ROOT", 2, "ROOT: it is this run's standard output");
  fails("vkmr -r links >>f/c", 2, "c: it is this run's standard output");
  fails("ln -s f/a/n n; vkmr count -r f >n", 2, "a/n: it is this run's standard output");
  fails("vkmr -r f 2>>f/c; s=$?; cat f/c >&2; exit $s", 2, "c: it is this run's standard error");
  ok("vkmr -r f <f/c");
}

TEST_F(Folder, ProvesOneFile) {
  const std::string verify = formatted("vkmr verify --root {} --record-file record", root_);
  shell_.write("record", records_.back());
  EXPECT_EQ(ok("vkmr prove -r f/ --path ./c | " + verify), "OK: 1 proof\n");
  fails("vkmr prove -r f --path a/b | " + verify, 1, "wrong leaf");
  fails("vkmr prove -r f --path f/c", 2, "a path starts inside the folder");
  fails("vkmr prove -r f --path ../abc", 2, "not among");
  fails("vkmr prove abc --path c", 2, "--path needs -r");
}

TEST_F(Folder, RefusesWhatItCannotReadWhole) {
  fails("vkmr -r abc", 2, "abc: cannot open: Not a directory");
  fails("vkmr -r ''", 2, "cannot open");
  fails("vkmr -r -", 2, "vkmr: ./-: cannot open");
  fails("vkmr -r", 2, "needs a FOLDER");
  fails("vkmr -r f --header 1", 2, "-r cannot go with --header");
  // Not even root can open a path that is too long.
  fails(
      "n=$(printf %0200d 0); (cd f; for i in {1..25}; do mkdir $n; cd $n; done); vkmr -r f; s=$?; "
      "rm -r f/$n; exit $s",
      2, "File name too long");
}

TEST_F(Folder, AllItsSavedRecordsAreChecked) {
  const std::string follow = "vkmr -r f --resume s --skip-saved";
  ok("vkmr -r f --save-state s; echo >f/d");
  EXPECT_EQ(ok(follow), ok("vkmr -r f"));
  EXPECT_EQ(run("echo >>f/c; " + follow).status, 1);
}

}  // namespace
}  // namespace vkmr::test
