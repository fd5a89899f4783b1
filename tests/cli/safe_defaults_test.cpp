// With default options, no check says OK to damaged data, and no run prints a root that is not
// that of its input.

#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class SafeDefaults : public Commands {
 protected:
  /// The command must report the file f as failed, and give the cause.
  void fails_check(const std::string& command, const std::string& cause) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_EQ(outcome.out, "f: FAILED\n") << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << command;
  }

  /// Writes the two leaves of `a b` as one record, which has their root.
  void write_inner_node(const std::string& name) const {
    const Scheme& scheme = scheme_of(SchemeId::bitcoin);
    shell_.write(name, formatted("{}{}", text_of(scheme.leaf(bytes_of("a"))),
                                 text_of(scheme.leaf(bytes_of("b")))));
  }
};

TEST_F(SafeDefaults, BinaryDataIsNotText) {
  ok(R"(printf '\0a\n\nb' >early; { seq 30000; printf 'a\0b\n'; seq 30000; } >late)");
  for (const char* command :
       {"vkmr --tag early", "vkmr late", "cat late | vkmr --device reference", "vkmr count late",
        "vkmr --device vulkan late", "vkmr --header 30001 late", "vkmr --diff abc late",
        "vkmr prove --index 0 late", "gzip <late | vkmr -d", "iconv -t UTF-16 late | vkmr"}) {
    fails(command, 2, "it has a NUL byte");
  }
  for (const char* options : {"--exact", "-z", "--chunk-size 4K"})
    ok(formatted("vkmr --tag {} early late | vkmr -c", options));
  EXPECT_EQ(ok(R"(printf 'caf\351\r\n' | vkmr)"), hex_root(SchemeId::bitcoin, {"caf\xe9"}) + "\n");
}

TEST_F(SafeDefaults, ARepeatedTailPassesOnlyIfTheSchemeOrSizeIsKnown) {
  ok("cp abc f; vkmr f >S; echo c >>f");
  fails_check("vkmr -c S", "--tag");
  fails("vkmr --expect $ROOT f", 1, "--scheme rfc6962");
  fails("vkmr prove --index 0 --expect $ROOT f", 1, "the last records repeat");
  fails("vkmr --save-state s f", 2, "use --tag or --scheme rfc6962");
  EXPECT_FALSE(std::filesystem::exists(shell_.path("s")));
  fails("echo boot >z; truncate -s 8M z; vkmr --chunk-size 1M z", 2, "a shorter file has the same");
  ok("vkmr --scheme bitcoin f | vkmr -c --scheme bitcoin && vkmr --tag f | vkmr -c && "
     "vkmr --scheme bitcoin --expect $ROOT f && vkmr --json f");
  EXPECT_THAT(run("vkmr -q <f").err, HasSubstr("warning"));
  ok("strm a a b c >g; vkmr g | vkmr -c");
}

TEST_F(SafeDefaults, StatesAndTreesKnowWhetherTheirTailRepeats) {
  for (const std::string saved : {"--save-state s", "--save-tree t"}) {
    const std::string merge = "vkmr merge " + saved.substr(saved.size() - 1);
    ok("strm a b c c | vkmr " + saved);
    fails(merge + " --expect $ROOT", 1, "the last records repeat");
    ok(formatted("{0} --expect $ROOT --size 4 && {0} --expect $ROOT --scheme bitcoin", merge));
    const Outcome outcome = run(formatted("{} --expect $(strm a a b c | vkmr {})", merge, saved));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
  }
}

TEST_F(SafeDefaults, InnerNodesDoNotPassAsRecords) {
  ok("strm a b >f; vkmr f >S; cut -c -64 S >root");
  write_inner_node("f");
  for (const char* options : {"", "--exact", "--chunk-size 64", "--chunk-size 1M"})
    fails_check(formatted("vkmr -c {} S", options), "may be the inner nodes");
  for (const char* command :
       {"vkmr f", "{ yes '' | head -n 70000 || true; cat f; } | vkmr", "gzip <f | vkmr -d",
        "od -An -v -tx1 f | tr -d ' \\n' | vkmr --input hex", "vkmr --concat /dev/null f"}) {
    fails(formatted("{} --expect $(cat root)", command), 1, "may be the inner nodes");
  }
  ok("vkmr -c --scheme bitcoin S && vkmr --tag f | vkmr -c");
  ok("strm $ROOT $LOG_ROOT >hashes; { cat f; strm '' a; } >mixed; vkmr hashes mixed | vkmr -c");
  ok("head -c 100000 /dev/urandom | base64 -w 0 >long; vkmr --input base64 long | vkmr -c --input "
     "base64");
}

TEST_F(SafeDefaults, SavedRecordsAreHashedAgain) {
  for (const std::string save : {"--save-tree t", "--save-state s"}) {
    const std::string file = save.substr(save.size() - 1);
    const std::string follow = formatted("vkmr --resume {} --skip-saved {} e", file, save);
    ok(formatted("seq 3000 >e; vkmr {} e; cp {} before", save, file));
    for (const char* edit : {"10s/1/X/", "3000s/$/0/", "2049d", "1i0"}) {
      fails(formatted("seq 4000 | sed '{}' >e; {}", edit, follow), 1,
            "does not begin with the 3000 records that were saved");
    }
    fails("seq 2999 >e; " + follow, 1, "it has 2999 records, fewer than the 3000");
    ok("cmp before " + file);
    EXPECT_EQ(ok("seq 4000 >e; " + follow), counting_root(SchemeId::bitcoin, 4000) + "  e\n");
  }
  ok("vkmr --save-tree fresh e; cmp fresh t");
}

TEST_F(SafeDefaults, AStateKeepsItsOptions) {
  ok("printf abcd | vkmr --chunk-size 2 --save-state s");
  fails("printf ef | vkmr --chunk-size 1 --resume s", 2,
        "s: it was saved with --chunk-size 2, not with --chunk-size 1");
  EXPECT_EQ(ok("printf efg | vkmr --resume s --save-state short"),
            hex_root(SchemeId::bitcoin, {"ab", "cd", "ef", "g"}) + "\n");
  fails("printf h | vkmr --resume short", 2, "its last chunk is short");
  fails("printf hi | vkmr --chunk-size 2 --first-index 4 --save-state 4; vkmr merge short 4", 2,
        "short: its last chunk is short");
  fails("strm e | vkmr --first-index 2 --save-state 2; vkmr merge s 2", 2,
        "mixed options: s was saved with --chunk-size 2, and 2 without --chunk-size");
  // A state without records has nothing to contradict.
  ok("vkmr --first-index 0 --save-state new </dev/null; strm 61 | vkmr --input hex --resume new "
     "--save-state new; strm 62 63 | vkmr --resume new --expect $ROOT");
}

TEST_F(SafeDefaults, MergeNoticesAMissingLastShard) {
  ok("strm a b | vkmr --save-state 0; strm c | vkmr --first-index 2 --save-state 2");
  fails("vkmr merge --size 3 --save-state all 0", 1, "have 2 records, not 3");
  EXPECT_FALSE(std::filesystem::exists(shell_.path("all")));
  EXPECT_EQ(ok("vkmr merge --size 3 2 0"), hex_root(SchemeId::bitcoin, kAbc) + "\n");
}

TEST_F(SafeDefaults, AHeaderNeverHidesAHash) {
  fails("strm $ROOT $LOG_ROOT | vkmr --input hash --header 1", 2, "line 1 is skipped as a header");
  fails("strm ${ROOT}g $ROOT | vkmr --input hash --header 1", 2, "it looks like data");
  fails("strm $ROOT 00 | vkmr --input hex --header 1", 2, "it looks like data");
  fails("printf 'name\\ra\\nb\\n' | vkmr --header 1", 2, "it has a CR");
  fails("{ echo sums; sha256sum abc abc; } | vkmr --input hash --header 2", 2, "use --header 1");
}

TEST_F(SafeDefaults, KeccakRefusesAddressesAsText) {
  shell_.write("list", "wallet\n0x" + std::string(40, '1') + "\n");
  fails("vkmr --scheme keccak list", 2, "use --types");
  ok("vkmr --scheme keccak --exact list && vkmr list && echo 0x$ROOT | vkmr --scheme keccak");
}

TEST_F(SafeDefaults, TwoOutputsCannotShareAFile) {
  fails("ln -s X Y; vkmr --save-tree X --save-state Y abc", 2, "two different files");
  fails("vkmr --save-tree Y --save-state ./X abc", 2, "two different files");
  EXPECT_FALSE(std::filesystem::exists(shell_.path("X")));
}

TEST_F(SafeDefaults, NamesStayTextInJson) {
  EXPECT_THAT(ok(R"(n=$'\xc2\x9b\xe2\x80\xae\x7f'; cp abc $n; vkmr --json $n)"),
              HasSubstr(R"("file":"\u009b\u202e\u007f")"));
}

#ifdef __linux__
TEST_F(SafeDefaults, ANameCannotHideAVerdictOnATerminal) {
  shell_.write("show", "vkmr -c list; vkmr x*; vkmr --tag x*; vkmr count x*");
  const std::string screen = ok(
      R"(n=$'x: OK\e[8m'; cp abc "$n"; vkmr "$n" >list; echo d >>"$n"; script -qec 'bash show' /dev/null)");
  EXPECT_THAT(screen, HasSubstr(R"(x: OK\x1b[8m: FAILED)"));
  EXPECT_THAT(screen, Not(HasSubstr("\x1b")));
}
#endif

}  // namespace
}  // namespace vkmr::test
