#include <gmock/gmock.h>

#include "base/format.hpp"
#include "base/hex.hpp"
#include "generate/random_lines.hpp"
#include "plain_lines.hpp"
#include "support/oracle.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

using testing::HasSubstr;

class Tools : public testing::Test {
 protected:
  std::string output_of(const std::string& command) {
    const Outcome outcome = shell_.run(command);
    EXPECT_EQ(outcome.status, 0) << command;
    EXPECT_EQ(outcome.err, "") << command;
    return outcome.out;
  }

  void expect_failure(const std::string& command, const std::string& message) {
    const Outcome outcome = shell_.run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
  }

  bool have(const std::string& test) { return shell_.run(test).status == 0; }

  /// Several blocks must reach the end of `route` unchanged.
  void expect_delivery(const std::string& route) {
    static const std::string expected = plain_lines({.seed = 42, .count = 100'000, .max = 127});
    EXPECT_TRUE(same_text(output_of(route), expected)) << route;
  }

 private:
  Shell shell_;
};

TEST_F(Tools, StrmWritesEachArgumentAsALine) {
  EXPECT_EQ(output_of("strm"), "");
  EXPECT_EQ(output_of("strm a 'b c' '' 'ü\\n' %s"), "a\nb c\n\nü\\n\n%s\n");
  EXPECT_EQ(output_of("strm --help"), "--help\n");
  EXPECT_EQ(output_of("strm -- -n --version"), "--\n-n\n--version\n");
}

TEST_F(Tools, RndmGivesThePublishedBytes) {
  const auto checksum = [&](const std::string& command) {
    return to_hex(oracle::sha256(output_of(command)));
  };
  EXPECT_EQ(checksum("rndm 1712489279 1024 127"),
            "4a14c6e0bb552a2bff8f99316570470f3a4518d8e45715a12fb403b53b2dc7cd");
  EXPECT_EQ(checksum("rndm 42 100000 127"),
            "7d308d6084b3837d626a039e3867dab9915b80fec5d31bd657fe282a5dc68230");
  EXPECT_EQ(checksum("rndm 7 1000 3000"),
            "5279cdbf4aaea77784842c51090515ac273b481643a0b05dbb1285c6578c7d01");
}

TEST_F(Tools, RndmTakesItsDefaultMaxFromTheCount) {
  EXPECT_EQ(output_of("rndm 9 0"), "");
  EXPECT_EQ(output_of("rndm 9 1"), plain_lines({9, 1, 2}));
  EXPECT_EQ(output_of("rndm 9 30"), plain_lines({9, 30, 30}));
  EXPECT_TRUE(same_text(output_of("head -c 99999 <(rndm 9 20000 2>/dev/null)"),
                        plain_lines({9, 20000, 16384}, 99999)));
}

TEST_F(Tools, RndmTakesACountWithASuffix) {
  EXPECT_EQ(output_of("rndm 9 2K 5"), plain_lines({9, 2048, 5}));
  EXPECT_EQ(output_of("rndm 9 1M 2 | wc -c | tr -d ' '"), "2097152\n");
}

TEST_F(Tools, RndmWritesABenchmarkWithoutArguments) {
  EXPECT_TRUE(
      same_text(output_of("head -c 9999 <(rndm 2>/dev/null)"), plain_lines({42, 1000, 127}, 9999)));
}

TEST_F(Tools, RndmShowsATerminalItsUsage) {
  if (!have("python3 -c 'import pty'")) GTEST_SKIP() << "python3 is not installed";
  EXPECT_THAT(output_of("python3 -c 'import pty; print(pty.spawn(\"rndm\") >> 8)' </dev/null"),
              ::testing::ContainsRegex("Usage: rndm .*\n2\n$"));
}

TEST_F(Tools, RndmTakesTheLargestArguments) {
  // 2^32 + 9 would give short lines if it were cut to 32 bits.
  for (const std::uint64_t max : {(1ULL << 32) + 9, ~0ULL}) {
    const RandomLines lines{.seed = ~0U, .count = ~0ULL, .max = max};
    const std::string command =
        formatted("head -c 5000 <(rndm {} {} {} 2>/dev/null)", lines.seed, lines.count, max);
    EXPECT_TRUE(same_text(output_of(command), plain_lines(lines, 5000))) << command;
  }
}

TEST_F(Tools, RndmDescribesItself) {
  EXPECT_THAT(output_of("rndm --help"), HasSubstr("Usage: rndm [SEED COUNT [MAX]]"));
  EXPECT_EQ(output_of("rndm 1 -h"), output_of("rndm --help"));
  EXPECT_EQ(output_of("rndm --version"), "rndm " VKMR_VERSION "\n");
}

TEST_F(Tools, RndmNamesTheBadArgument) {
  expect_failure("rndm 1", "expected 0, 2 or 3 arguments, not 1");
  expect_failure("rndm 1 2 3 4", "expected 0, 2 or 3 arguments, not 4");
  expect_failure("rndm --seed 1 2", "unknown option '--seed'");
  expect_failure("rndm 4294967296 1", "SEED must be a whole number from 0 to 4294967295");
  expect_failure("rndm -1 1", "SEED must be");
  expect_failure("rndm 1 17179869184G", "COUNT must be");
  expect_failure("rndm 1 ''", "COUNT must be");
  expect_failure("rndm 1 18446744073709551616", "COUNT must be");
  expect_failure("rndm 1 $'1\\e'", "not '1\\x1b'");
  expect_failure("rndm 1 0 1", "MAX must be a whole number from 2");
}

TEST_F(Tools, ReportOutputThatCannotBeWritten) {
  for (const std::string program : {"strm a", "rndm 1 100000 127"}) {
    expect_failure(program + " >&-", "cannot write");
    expect_failure("echo | " + program + " >&0", "cannot write");
    if (have("test -c /dev/full")) expect_failure(program + " >/dev/full", "No space left");
  }
}

TEST_F(Tools, RndmEndsWhenItsReaderDoes) {
  expect_failure("trap '' PIPE; rndm 1 99999999999 127 | head -c 1 >/dev/null", "Broken pipe");
}

TEST_F(Tools, RndmServesASlowReader) {
  expect_delivery("rndm 42 100000 127 | { sleep 0.1; dd bs=10000 2>/dev/null; }");
}

// The later pipes hold on to the writer's pages while it goes on, and after it has exited.
TEST_F(Tools, RndmServesASlowReaderBehindSplicingOnes) {
  if (!have("command -v pv")) GTEST_SKIP() << "pv is not installed";
  expect_delivery("rndm 42 100000 127 | pv -q | pv -q | pv -q | { sleep 0.2; cat; }");
}

TEST_F(Tools, RndmWaitsOnANonBlockingPipe) {
  const std::string unblock = "dd oflag=nonblock count=0 </dev/null 2>/dev/null";
  if (!have(unblock)) GTEST_SKIP() << "dd cannot make its output non-blocking";
  expect_delivery("{ " + unblock + "; rndm 42 100000 127; } | { sleep 0.1; cat; }");
}

}  // namespace
}  // namespace vkmr::test
