#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "hash/sha256/hasher.hpp"
#include "schemes/table.hpp"
#include "support/oracle.hpp"
#include "tree/compact_range.hpp"

namespace vkmr::test {
namespace {

using Leaves = std::vector<Digest>;

Leaves distinct_leaves(std::size_t count) {
  Leaves leaves(count);
  for (std::size_t i = 0; i < count; ++i) leaves[i] = oracle::sha256(std::to_string(i));
  return leaves;
}

Leaves slice(const Leaves& leaves, std::size_t begin, std::size_t end) {
  return {leaves.data() + begin, leaves.data() + end};
}

/// Keeps every node that it is shown, by level and index.
class Recorder final : public LevelSink {
 public:
  void on_pairs(NodeId first, std::span<const Digest> pairs) override {
    for (const Digest& node : pairs) nodes[{first.level, first.index++}] = node;
  }

  std::map<std::pair<unsigned, std::uint64_t>, Digest> nodes;
};

class Ranges : public testing::TestWithParam<SchemeId> {
 protected:
  [[nodiscard]] CompactRange one_by_one(const Leaves& leaves, std::size_t begin,
                                        std::size_t end) const {
    CompactRange range(scheme_, begin);
    for (std::size_t i = begin; i < end; ++i) range.append(0, leaves[i]);
    return range;
  }

  [[nodiscard]] CompactRange at_once(const Leaves& leaves, std::size_t begin, std::size_t end,
                                     LevelSink* sink = nullptr) const {
    CompactRange range(scheme_, begin);
    Leaves nodes = slice(leaves, begin, end);
    range.append_all(0, nodes, sink);
    return range;
  }

  [[nodiscard]] CompactRange merged(const Leaves& leaves, std::size_t split,
                                    LevelSink* sink = nullptr) const {
    CompactRange range = at_once(leaves, 0, split, sink);
    range.append(at_once(leaves, split, leaves.size(), sink), sink);
    return range;
  }

  [[nodiscard]] Digest subtree_root(const Leaves& leaves, unsigned level,
                                    std::uint64_t index) const {
    return oracle::root(id_, slice(leaves, index << level, (index + 1) << level));
  }

  const SchemeId id_ = GetParam();
  const Scheme& scheme_ = scheme_of(id_);
};

INSTANTIATE_TEST_SUITE_P(Schemes, Ranges, testing::ValuesIn(kSchemeIds),
                         [](const auto& each) { return std::string(scheme_name(each.param)); });

TEST_P(Ranges, GiveTheRootOfEverySizeHoweverItIsSplit) {
  for (std::size_t size = 1; size <= 130; ++size) {
    const Leaves leaves = distinct_leaves(size);
    const CompactRange whole = one_by_one(leaves, 0, size);
    ASSERT_EQ(whole.root(), oracle::root(id_, leaves)) << size;
    ASSERT_FALSE(whole.mutated()) << "padding must not count, at size " << size;
    for (std::size_t split = 0; split <= size; ++split) {
      ASSERT_TRUE(merged(leaves, split) == whole) << size << " split at " << split;
    }
  }
}

TEST_P(Ranges, CoverAnyBoundsWithPerfectSubtrees) {
  const Leaves leaves = distinct_leaves(40);
  for (std::size_t begin = 0; begin <= leaves.size(); ++begin) {
    for (std::size_t end = begin; end <= leaves.size(); ++end) {
      const CompactRange range = at_once(leaves, begin, end);
      ASSERT_TRUE(range == one_by_one(leaves, begin, end)) << begin << " to " << end;
      std::uint64_t covered = begin;
      Leaves digests;
      for (const Subtree& subtree : range.subtrees()) {
        ASSERT_EQ(subtree.index << subtree.level, covered);
        ASSERT_EQ(subtree.digest, subtree_root(leaves, subtree.level, subtree.index));
        covered += std::uint64_t{1} << subtree.level;
        digests.push_back(subtree.digest);
      }
      ASSERT_EQ(covered, end);
      ASSERT_TRUE(CompactRange(scheme_, begin, end, digests, false) == range);
    }
  }
  EXPECT_EQ(at_once(leaves, 3, 13).subtrees().size(), 4U);
}

TEST_P(Ranges, AppendNodesOfAHigherLevel) {
  const Leaves leaves = distinct_leaves(48);
  CompactRange range = at_once(leaves, 0, 12);
  Leaves nodes;
  for (std::uint64_t index = 3; index < 12; ++index)
    nodes.push_back(subtree_root(leaves, 2, index));
  range.append_all(2, nodes);
  EXPECT_EQ(range.root(), oracle::root(id_, leaves));
}

TEST_P(Ranges, ShowEveryPairOfSiblings) {
  const Leaves leaves = distinct_leaves(21);
  for (std::size_t split = 0; split <= leaves.size(); ++split) {
    Recorder recorder;
    ASSERT_EQ(merged(leaves, split, &recorder).end(), leaves.size());
    ASSERT_EQ(recorder.nodes.size(), 20U + 10 + 4 + 2);
    for (const auto& [place, node] : recorder.nodes) {
      ASSERT_EQ(node, subtree_root(leaves, place.first, place.second));
    }
  }
}

TEST_P(Ranges, NoticeEqualSiblingsOnEveryLevel) {
  for (std::size_t width = 1; width <= 16; width *= 2) {
    for (std::size_t left = 0; left + 2 * width <= 35; left += width) {
      Leaves leaves = distinct_leaves(35);
      std::copy_n(&leaves[left], width, &leaves[left + width]);
      const bool siblings = left / width % 2 == 0;
      for (std::size_t split = 0; split <= leaves.size(); ++split) {
        ASSERT_EQ(merged(leaves, split).mutated(), siblings && id_ == SchemeId::bitcoin)
            << width << " leaves from " << left << ", split at " << split;
      }
    }
  }
}

TEST_P(Ranges, HaveARepeatedTailExactlyIfAShorterListHasTheirRoot) {
  const Leaves two = distinct_leaves(2);
  for (std::size_t size = 1; size <= 12; ++size) {
    // Every list of up to eight of two leaves, and every such ending of a longer one.
    for (unsigned bits = 0; bits < 1U << std::min<std::size_t>(size, 8); ++bits) {
      Leaves leaves;
      bool shares_root = false;
      while (leaves.size() < size) leaves.push_back(two[bits >> (size - 1 - leaves.size()) & 1]);
      const Digest root = oracle::root(id_, leaves);
      for (std::size_t end = 1; end < size; ++end) {
        shares_root = shares_root || oracle::root(id_, slice(leaves, 0, end)) == root;
      }
      const RepeatedTail expected = shares_root ? RepeatedTail::yes : RepeatedTail::no;
      ASSERT_EQ(one_by_one(leaves, 0, size).repeated_tail(), expected) << bits << " of " << size;
      ASSERT_EQ(merged(leaves, bits % (size + 1)).repeated_tail(), expected)
          << bits << " of " << size;
    }
  }
}

TEST_P(Ranges, KeepMutationThatWasFoundElsewhere) {
  EXPECT_EQ(CompactRange(scheme_, 0, 2, distinct_leaves(1), true).mutated(),
            id_ == SchemeId::bitcoin);
}

TEST_P(Ranges, RefuseDigestsThatDoNotFitTheirBounds) {
  EXPECT_THROW(CompactRange(scheme_, 3, 13, distinct_leaves(3), false), InputError);
  EXPECT_THROW(CompactRange(scheme_, 3, 13, distinct_leaves(5), false), InputError);
  EXPECT_THROW(CompactRange(scheme_, 13, 3, {}, false), InputError);
}

TEST_P(Ranges, RefuseWhatDoesNotFollowOn) {
  CompactRange range = at_once(distinct_leaves(3), 0, 3);
  EXPECT_THROW(range.append(1, Digest{}), std::logic_error);
  EXPECT_THROW(range.append(CompactRange(scheme_, 4)), std::logic_error);
  const SchemeId other = id_ == SchemeId::bitcoin ? SchemeId::rfc6962 : SchemeId::bitcoin;
  EXPECT_THROW(range.append(CompactRange(scheme_of(other), 3)), std::logic_error);
  EXPECT_THROW(std::ignore = at_once(distinct_leaves(3), 1, 3).root(), std::logic_error);
}

TEST_P(Ranges, HoldUpToTheMostLeaves) {
  const Leaves digests = distinct_leaves(63);
  CompactRange full(scheme_, 0, kMaxLeaves, digests, false);
  Digest root = digests.back();
  if (id_ == SchemeId::bitcoin) root = oracle::node(id_, root, root);
  if (id_ == SchemeId::bittorrent) root = oracle::node(id_, root, {});
  for (std::size_t i = digests.size() - 1; i-- > 0;) root = oracle::node(id_, digests[i], root);
  EXPECT_EQ(full.root(), root);

  EXPECT_THROW(full.append(0, Digest{}), InputError);
  EXPECT_EQ(full.end(), kMaxLeaves);
  Leaves two = distinct_leaves(2);
  EXPECT_THROW(CompactRange(scheme_, kMaxLeaves - 1).append_all(0, two), InputError);
  EXPECT_THROW(CompactRange(scheme_, kMaxLeaves + 1), InputError);
}

TEST(EmptyRange, HasARootOnlyInRfc6962) {
  EXPECT_EQ(CompactRange(rfc6962_scheme()).root(), oracle::sha256(""));
  EXPECT_THROW(std::ignore = CompactRange(bitcoin_scheme()).root(), InputError);
}

TEST(Digests, AreReadAndWrittenInEitherOrder) {
  const std::string hex = "01" + std::string(62, '0');
  EXPECT_EQ(parse_digest(hex).front(), 1);
  EXPECT_EQ(parse_digest(hex, ByteOrder::display).back(), 1);
  EXPECT_EQ(format_digest(parse_digest(hex), ByteOrder::display), std::string(62, '0') + "01");
  EXPECT_THROW(parse_digest(hex + "00"), InputError);
  EXPECT_THROW(parse_digest(hex.substr(2)), InputError);
}

}  // namespace
}  // namespace vkmr::test
