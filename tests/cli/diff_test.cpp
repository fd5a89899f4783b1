#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

class Diff : public Commands {
 protected:
  Diff() {
    ok("strm a b c d e >old; strm a x c e f >new; vkmr --save-tree old.tree old; vkmr --save-tree "
       "new.tree new");
  }

  /// What a command prints that must find differences.
  std::string differences(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 1) << command << "\n" << outcome.err;
    return outcome.out;
  }
};

TEST_F(Diff, TakesTreesFilesAndPipesOnEitherSide) {
  for (const char* old_side : {"old", "old.tree", "<(cat old)", "<(cat old.tree)"}) {
    for (const char* new_side : {"new", "new.tree", "<new", "< <(cat new)", "< <(cat new.tree)",
                                 "new --device vulkan", "new --cross-check"}) {
      EXPECT_EQ(differences(formatted("vkmr --json --diff {} {}", old_side, new_side)),
                R"({"old":[1,2],"new":[1,2]}
{"old":[3,4],"new":[3,3]}
{"old":[5,5],"new":[4,5]}
)");
    }
    EXPECT_EQ(ok(formatted("vkmr --diff {} old", old_side)), "");
  }
  EXPECT_EQ(differences("vkmr --status --diff old new"), "");
}

TEST_F(Diff, ShowsTheRecordsThatItCanReadAgain) {
  const std::string count = "3 differences: 1 record changed, 1 deleted, 1 inserted\n";
  EXPECT_EQ(differences("vkmr --diff old new"), differences("diff old new") + count);
  EXPECT_EQ(differences("vkmr --diff old.tree <new"), "2c2\n> x\n4d3\n5a5\n> f\n" + count);
  EXPECT_EQ(differences("cat new | vkmr --diff old.tree"), "2c2\n4d3\n5a5\n" + count);
  EXPECT_THAT(differences(R"(printf 'a\33[2J\tb\n' >odd; vkmr --diff /dev/null odd)"),
              ::testing::StartsWith("0a1\n> a\\x1b[2J\tb\n"));
}

TEST_F(Diff, AgreesWithDiffFarIntoAFile) {
  ok("seq 200000 >old; sed -e '5d;70000,90000d;150000s/$/x/' -e '199999a y' old >new");
  const std::string expected = differences("diff old new");
  ok("gzip -k new; split -n l/3 new part; sed 's/$/\\r\\n/' new >spaced");
  for (const char* input : {"new", "new --batch-size 1K", "-d new.gz", "--concat part*", "spaced"})
    EXPECT_TRUE(differences(formatted("vkmr --diff old {}", input)).starts_with(expected)) << input;
}

TEST_F(Diff, NamesTheFilesOfAFolder) {
  ok("mkdir -p f/d; for n in a d/b e z; do echo $n >f/$n; done; vkmr -r --save-tree t f; cp -r f "
     "g; "
     "echo 123 >f/d/b; mv f/z f/y");
  for (const char* command : {"vkmr --diff t f", "vkmr -r --diff g f",
                              "vkmr -r --save-tree u f >/dev/null; vkmr --diff t u"}) {
    EXPECT_EQ(differences(command),
              "changed     d/b\nnew         y\nmissing     z\n"
              "3 files: 1 missing, 1 new, 1 changed, 0 incomplete\n");
  }
  EXPECT_THAT(
      differences("vkmr --json --diff t f"),
      ::testing::StartsWith(R"({"old":[1,2],"new":[1,2],"path":"d/b","change":"changed"})"));
}

TEST_F(Diff, ComparesChunksByTheirPosition) {
  ok("truncate -s 100000 z; vkmr sum --chunk-size 1000 --save-tree t z; head -c 2500 z >part; "
     "for at in 5000 6999 99999; do printf x | dd of=z bs=1 seek=$at conv=notrunc; done");
  EXPECT_THAT(differences("vkmr --diff t z"), HasSubstr("z: bytes 5000..7000, 99000..100000\n"));
  EXPECT_EQ(differences("cat z | vkmr --json --diff t | jq -c '[.old, .bytes]'"),
            "[[5,7],[[5000,7000]]]\n[[99,100],[[99000,100000]]]\n");
  EXPECT_THAT(differences("vkmr --diff t part"),
              HasSubstr("incomplete  part: 2000 of 100000 bytes are good\n"));
}

TEST_F(Diff, NamesWhatCannotBeSeen) {
  for (const auto& [line, cause] : {std::pair("a b ", "trailing spaces"),
                                    {"a\xc2\xa0"
                                     "b",
                                     "no-break"}}) {
    const Outcome outcome = run(formatted("strm 'a b' >x; strm '{}' >y; vkmr --diff x y", line));
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(cause));
  }
  const Outcome outcome =
      run("mkdir f g; touch f/caf\xc3\xa9 f/Readme g/cafe\xcc\x81 g/README; vkmr -r --diff f g");
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("Unicode form"), HasSubstr("case")));
}

TEST_F(Diff, SaysWhenItCannotGetBackInStep) {
  const Outcome outcome = run("vkmr --json --diff <(seq 1100000) <(seq 5; seq 1048583 1100000)");
  EXPECT_EQ(outcome.out, "{\"old\":[5,1100000],\"new\":[5,51423]}\n");
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("did not get back in step within 1048576 records"));
}

TEST_F(Diff, PrintsNothingIfThereIsTrouble) {
  fails("vkmr --diff old missing", 2, "missing: cannot open");
  fails("vkmr --input hex --diff <(strm 00 11) <(strm 22 11 zz)", 2, "line 3");
  // The other side's writer never ends.
  fails(
      "mkfifo p; exec 3<>p; yes 00 | head -c 90000 >&3 & timeout 20 vkmr --input hex --diff old p",
      2, "old: line 1");
  fails("vkmr --scheme rfc6962 --save-tree log old >/dev/null; vkmr --diff log new.tree", 2,
        "new.tree: its scheme is bitcoin, not rfc6962");
  fails("vkmr --save-state s old >/dev/null; vkmr --diff s new", 2, "s: it is a state");
  fails("vkmr --diff - <old", 2, "both sides");
}

}  // namespace
}  // namespace vkmr::test
