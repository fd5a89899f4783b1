#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

using ::testing::HasSubstr;

/// What threads share out must come out as from one.
class Threads : public Commands {
 protected:
  /// Returns what `command` prints on both streams, with THREADS at 1, and holds 5 to that.
  std::string same_on_any_threads(const std::string& command) const {
    const auto on = [&](int threads) {
      return run(formatted("THREADS='--threads {}'; {{ {}; }} 2>&1; echo status $?", threads,
                           command))
          .out;
    };
    std::string alone = on(1);
    EXPECT_TRUE(on(5) == alone) << command;
    return alone;
  }
};

TEST_F(Threads, KeepFilesAndTheirMessagesInOrder) {
  ok("mkdir f f/30-folder; for i in $(seq 10 69); do seq $((i * i * i % 9000)) >f/$i; done;"
     "printf 'a\\r\\n' >f/20; : >f/40; seq 200000 >f/50");
  const std::string files = " $THREADS f/[123]* missing - f/[456]* <abc";
  const std::string output = same_on_any_threads("vkmr" + files);
  EXPECT_THAT(output,
              HasSubstr("1 CRLF line end\n" + hex_root(SchemeId::bitcoin, {"a"}) + "  f/20\n"));
  EXPECT_THAT(output, HasSubstr("  f/39\nvkmr: missing: "));
  EXPECT_THAT(output, HasSubstr(counting_root(SchemeId::bitcoin, 69 * 69 * 69 % 9000) +
                                "  f/69\nstatus 2\n"));
  EXPECT_THAT(same_on_any_threads("vkmr count" + files), HasSubstr("200000  f/50\n"));
  EXPECT_THAT(same_on_any_threads("vkmr --expect $ROOT $THREADS abc f/10 abc"),
              HasSubstr("  abc\nstatus 1\n"));
}

TEST_F(Threads, LeaveTheOutputFileToItsTurn) {
  EXPECT_THAT(same_on_any_threads("vkmr count $THREADS abc abc abc sums abc >sums; cat sums"),
              HasSubstr("3  sums\n"));
}

TEST_F(Threads, StopAtOutputThatCannotBeWritten) {
  EXPECT_THAT(same_on_any_threads("vkmr $THREADS abc abc abc abc >&-"),
              ::testing::MatchesRegex("vkmr: standard output: [^\n]*\nstatus 2\n"));
}

TEST_F(Threads, GiveEachFileOnlyItsOwnCpuTime) {
  EXPECT_EQ(ok("seq 60000 >f; vkmr --json --threads 4 f f f f f f f f |"
               "jq '.cpu_seconds > 0 and .cpu_seconds < 1.1 * .wall_seconds + 0.001' | uniq"),
            "true\n");
}

TEST_F(Threads, KeepProofsInOrder) {
  ok("seq 2500 >f; yes a | head -n 1500 >same || true");
  EXPECT_EQ(same_on_any_threads(
                "vkmr prove --all $THREADS f | tee all | jq .index | cmp - <(seq 0 2499) &&"
                "vkmr verify all --root $(vkmr <f)"),
            "OK: 2500 proofs\nstatus 0\n");
  same_on_any_threads("vkmr prove --index $(seq -s, 2400 -3 0) --format electrum $THREADS f");
  EXPECT_THAT(
      same_on_any_threads(
          "vkmr prove --record a $THREADS same 2>warnings | wc -l; grep -c padding warnings"),
      ::testing::StartsWith("1500\n1\n"));
}

TEST_F(Threads, GiveTheReferenceTheSameTree) {
  // The last records repeat those before them, across the shares of several threads.
  ok("(seq 16384; seq 4096; seq 4096) >f");
  EXPECT_EQ(same_on_any_threads("vkmr --device reference $THREADS <f"),
            same_on_any_threads("vkmr --device cpu <f"));
}

}  // namespace
}  // namespace vkmr::test
