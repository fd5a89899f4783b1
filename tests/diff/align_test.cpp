#include "diff/align.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <random>

namespace vkmr::test {
namespace {

using Records = std::vector<std::uint32_t>;
using Differences = std::vector<Difference>;

LeafWindow window_of(const Records& records) {
  return LeafWindow([&records, next = std::size_t{0}](std::vector<Digest>& block) mutable {
    block.assign(std::min(LeafWindow::kBlockSize, records.size() - next), {});
    for (Digest& leaf : block) std::memcpy(leaf.data(), &records[next++], sizeof(std::uint32_t));
  });
}

struct Aligned {
  Differences differences;
  bool has_lost_step = false;
};

/// Also checks that the differences turn the old records into the new.
Aligned aligned(const Records& olds, const Records& news, std::uint64_t longest = kLongestEdit) {
  LeafWindow old_side = window_of(olds);
  LeafWindow new_side = window_of(news);
  Aligned found;
  const auto report = [&](const Difference& difference) {
    found.differences.push_back(difference);
  };
  found.has_lost_step = align(old_side, new_side, report, longest).has_lost_step;

  Records patched;
  std::uint64_t at = 0;
  for (const auto& [begin, end] : found.differences) {
    EXPECT_TRUE(begin != end && (begin.in_old > at || begin == IndexPair{}));
    patched.insert(patched.end(), olds.data() + at, olds.data() + begin.in_old);
    EXPECT_EQ(patched.size(), begin.in_new);
    patched.insert(patched.end(), news.data() + begin.in_new, news.data() + end.in_new);
    at = end.in_old;
  }
  patched.insert(patched.end(), olds.data() + at, olds.data() + olds.size());
  EXPECT_TRUE(patched == news);
  return found;
}

Records counting(std::size_t count, std::uint32_t first = 0) {
  Records records(count);
  std::iota(records.begin(), records.end(), first);
  return records;
}

struct Edited {
  Records records;
  Differences differences;
};

/// Up to `longest` records give way to up to as many unique ones, after up to `gap` that stay.
Edited edited(const Records& olds, std::size_t gap, std::size_t longest, std::mt19937& random) {
  Edited result;
  Records& news = result.records;
  std::uint32_t fresh = 1U << 31;
  for (std::size_t at = 0; at < olds.size();) {
    const std::size_t kept = std::min(olds.size() - at, random() % gap + (at > 0 ? 1 : 0));
    news.insert(news.end(), olds.data() + at, olds.data() + at + kept);
    const IndexPair begin{at += kept, news.size()};
    at += std::min<std::size_t>(olds.size() - at, random() % 3 == 0 ? 0 : random() % (longest + 1));
    const std::size_t added = random() % 3 == 0 ? 0 : random() % (longest + 1);
    for (std::size_t i = 0; i < added; ++i) news.push_back(fresh++);
    const IndexPair end{at, news.size()};
    if (begin == end) continue;
    if (result.differences.empty() || result.differences.back().end != begin) {
      result.differences.push_back({begin, end});
    } else {
      result.differences.back().end = end;
    }
  }
  return result;
}

TEST(Align, FindsExactlyTheEditsOfDistinctRecords) {
  std::mt19937 random(1);
  for (int round = 0; round < 600; ++round) {
    const Records olds = counting(random() % (round % 100 == 0 ? 40000 : 900));
    const Edited edit = edited(olds, 2 + random() % 90, 1 + random() % 70, random);
    // A short reach must do as well, as long as no edit is longer.
    for (const std::uint64_t longest : {kLongestEdit, std::uint64_t{400}}) {
      const Aligned found = aligned(olds, edit.records, longest);
      ASSERT_TRUE(found.differences == edit.differences) << round << " " << longest;
      ASSERT_FALSE(found.has_lost_step);
    }
  }
}

TEST(Align, PatchesAnyListIntoAnyOther) {
  std::mt19937 random(2);
  for (int round = 0; round < 1500; ++round) {
    const auto kinds = 1 + random() % 6;
    const auto any = [&] {
      Records records(random() % 200);
      for (std::uint32_t& record : records) record = static_cast<std::uint32_t>(random() % kinds);
      return records;
    };
    const Records olds = any();
    const Records news = round % 2 == 0 ? any() : edited(olds, 60, 9, random).records;
    aligned(olds, news, 1 + random() % 300);
    ASSERT_FALSE(HasFailure()) << round;
  }
}

TEST(Align, GetsBackInStepAfterTheLongestEditAndNoLonger) {
  constexpr std::uint32_t kLongest = 100;
  const Records olds = counting(1000);
  for (const std::uint32_t length : {kLongest, kLongest + 1}) {
    for (const auto& [removed, added] : {std::pair{length, 0U}, {0U, length}, {length, length}}) {
      Records news = counting(10);
      for (const Records& more : {counting(added, 5000), counting(990 - removed, 10 + removed)})
        news.insert(news.end(), more.begin(), more.end());
      const Aligned found = aligned(olds, news, kLongest);
      const IndexPair end = length == kLongest ? IndexPair{10 + removed, 10 + added}
                                               : IndexPair{olds.size(), news.size()};
      EXPECT_TRUE(found.differences == (Differences{{{10, 10}, end}})) << removed << " " << added;
      EXPECT_EQ(found.has_lost_step, length > kLongest);
    }
  }
}

TEST(Align, KeepsEditsAmongEqualRecordsSmall) {
  const Records olds(50000, 7);
  Records news = olds;
  news[100] = 1;
  news[30000] = 2;
  EXPECT_TRUE(aligned(olds, news).differences ==
              (Differences{{{100, 100}, {101, 101}}, {{30000, 30000}, {30001, 30001}}}));
  EXPECT_TRUE(aligned(olds, Records(49999, 7)).differences ==
              (Differences{{{49999, 49999}, {50000, 49999}}}));
}

TEST(Align, IsNotMisledByAPeriod) {
  struct Case {
    std::uint32_t run, kinds, gap, edits;
  };
  for (const auto [run, kinds, gap, edits] :
       {Case{1, 10, 10, 2}, {1000, 2, 10000, 9}, {1, 5000, 25, 160}}) {
    Records olds = counting(200000);
    for (std::uint32_t& record : olds) record = record / run % kinds;
    Records news = olds;
    Differences expected;
    for (std::uint64_t at = 99; expected.size() < edits; at += gap) {
      news[at] = 1U << 30;
      expected.push_back({{at, at}, {at + 1, at + 1}});
    }
    EXPECT_TRUE(aligned(olds, news).differences == expected) << kinds;
  }
}

TEST(Align, IsNotMisledByACommonRecordInADeletedRun) {
  Records olds = counting(3000);
  for (std::size_t i = 0; i < olds.size(); i += 3) olds[i] = 0;
  Records news = olds;
  news.erase(news.begin() + 100, news.begin() + 1100);
  EXPECT_TRUE(aligned(olds, news).differences == (Differences{{{100, 100}, {1100, 100}}}));
}

}  // namespace
}  // namespace vkmr::test
