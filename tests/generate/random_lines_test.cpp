#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "base/error.hpp"
#include "generate/random_lines.hpp"
#include "plain_lines.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

void expect_plain_lines(const RandomLines& lines, WorkDivision division) {
  EXPECT_TRUE(same_text(text_of(generate_lines(lines, division)), plain_lines(lines)))
      << "rndm " << lines.seed << ' ' << lines.count << ' ' << lines.max << " on "
      << division.threads << " threads in blocks of " << division.block_bytes;
}

TEST(RandomLines, EndAfterEveryCount) {
  for (std::uint64_t count = 0; count <= 100; ++count) {
    expect_plain_lines({.seed = 3, .count = count, .max = 9}, {.threads = 1, .block_bytes = 16});
    expect_plain_lines({.seed = 4, .count = count}, {});
  }
}

TEST(RandomLines, CrossEveryKindOfBlockBorder) {
  for (const std::uint64_t max : {2U, 3U, 4U, 127U, 700U, 5000U}) {
    for (const std::size_t block :
         {1U, 2U, 31U, 32U, 33U, 2047U, 2048U, 2049U, 6144U, 16385U, 40000U}) {
      const std::uint64_t count = 3 + 12 * block / max;
      expect_plain_lines({.seed = 5, .count = count, .max = max}, {1, block});
    }
  }
}

TEST(RandomLines, AreTheSameForAnyDivisionOfWork) {
  std::mt19937 random(2);
  for (unsigned round = 0; round < 60; ++round) {
    const std::uint64_t max = 2 + random() % (2U << round % 15);
    const auto seed = static_cast<std::uint32_t>(random());
    expect_plain_lines({seed, 1 + 100'000 / max, max}, {1 + round % 7, 100 + random() % 20'000});
  }
}

TEST(RandomLines, StreamToAFileFromSeveralThreads) {
  const RandomLines lines{.seed = 6, .count = 5000, .max = 127};
  const os::File file = os::File::temporary();
  write_lines(lines, file, {.threads = 4, .block_bytes = 10'000});

  std::vector<std::uint8_t> written(file.position());
  ASSERT_EQ(file.read_at(0, written), written.size());
  EXPECT_TRUE(same_text(text_of(written), plain_lines(lines)));
}

TEST(RandomLines, StopEveryThreadWhenAWriteFails) {
  const Shell shell;
  shell.write("read-only", "");
  const RandomLines endless{.count = std::numeric_limits<std::uint64_t>::max()};
  EXPECT_THROW(write_lines(endless, os::File::open(shell.path("read-only").string()), {4, 1000}),
               InputError);
}

TEST(RandomLines, RefuseWhatCannotBeMade) {
  EXPECT_THROW(generate_lines({.count = 1, .max = 0}), InputError);
  EXPECT_THROW(generate_lines({.count = 1, .max = 1}), InputError);
  EXPECT_THROW(generate_lines({.count = std::numeric_limits<std::uint64_t>::max()}), InputError);
}

}  // namespace
}  // namespace vkmr::test
