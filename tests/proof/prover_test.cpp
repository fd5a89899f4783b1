#include <numeric>
#include <thread>

#include "definitions.hpp"
#include "hash/sha256/hasher.hpp"
#include "proof/capture.hpp"
#include "support/oracle.hpp"
#include "support/proofs.hpp"
#include "trees.hpp"

namespace vkmr::test {
namespace {

constexpr std::size_t kLargestSmallTree = 70;

/// Every path of one tree, by definition.
struct Expected {
  Expected(SchemeId id, Digests all) : leaves(std::move(all)), root(oracle::root(id, leaves)) {
    for (std::size_t i = 0; i < leaves.size(); ++i) paths.push_back(defined::path(id, leaves, i));
  }

  void check(const std::vector<InclusionProof>& proofs, const Indexes& indexes) const {
    ASSERT_EQ(proofs.size(), indexes.size());
    for (std::size_t i = 0; i < proofs.size(); ++i) {
      const InclusionProof& proof = proofs[i];
      ASSERT_TRUE(proof.index == indexes[i] && proof.size == leaves.size() &&
                  proof.leaf == leaves[indexes[i]] && proof.path == paths[indexes[i]] &&
                  proof.root == root)
          << "index " << indexes[i] << " of " << leaves.size();
    }
  }

  Digests leaves;
  Digest root;
  std::vector<Digests> paths;
};

Indexes indexes_between(std::uint64_t begin, std::uint64_t end) {
  Indexes indexes(end - begin);
  std::iota(indexes.begin(), indexes.end(), begin);
  return indexes;
}

bool same_proofs(const std::vector<InclusionProof>& these,
                 const std::vector<InclusionProof>& those) {
  return std::equal(these.begin(), these.end(), those.begin(), those.end(),
                    [](const InclusionProof& a, const InclusionProof& b) {
                      return a.index == b.index && a.leaf == b.leaf && a.path == b.path;
                    });
}

class Provers : public ::testing::TestWithParam<SchemeId> {
 protected:
  static CompactRange empty() { return CompactRange(scheme_of(GetParam())); }
};

INSTANTIATE_TEST_SUITE_P(Schemes, Provers, ::testing::ValuesIn(kSha256Schemes),
                         [](const auto& test) { return std::string(scheme_name(test.param)); });

TEST_P(Provers, EveryProofOfEverySmallTreeIsAsDefinedAndVerifies) {
  for (std::size_t size = 1; size <= kLargestSmallTree; ++size) {
    const Expected expected(GetParam(), numbered_leaves(GetParam(), size));
    for (std::uint64_t index = 0; index < size; ++index) {
      PathCapture one(empty(), Indexes{index});
      const auto proofs = proofs_from(one, build(empty(), expected.leaves, one, 16, true));
      expected.check(proofs, {index});
      ASSERT_EQ(verdict({claim_of(proofs[0])}, {.root = expected.root, .spec = {proofs[0].scheme}}),
                "ok");
    }

    // Each piece size meets another resumed size, from none of the leaves to most of them.
    for (const std::size_t piece : {1U, 3U, 8U, 13U, 70U}) {
      const std::size_t resumed = (piece - 1) % size;
      const CompactRange start = range_of(GetParam(), expected.leaves, resumed);
      Indexes indexes = indexes_between(resumed, size);
      WholeTree all(start);
      expected.check(proofs_from(all, build(start, expected.leaves, all, piece, true)), indexes);
      std::reverse(indexes.begin(), indexes.end());
      PathCapture many(start, indexes);
      expected.check(proofs_from(many, build(start, expected.leaves, many, piece)), indexes);
    }
  }
}

TEST_P(Provers, KeepTheOrderAndRepeatsOfTheRequest) {
  const Expected expected(GetParam(), numbered_leaves(GetParam(), 21));
  const Indexes indexes{20, 3, 3, 0, 20, 11};
  expected.check(prove(GetParam(), expected.leaves, indexes), indexes);
}

TEST_P(Provers, FindEveryEqualLeafAfterTheResumedOnes) {
  const Expected expected(GetParam(), lettered_leaves(GetParam(), "abacdaaefghia"));
  for (const auto& [resumed, found] :
       {std::pair(0U, Indexes{0, 2, 5, 6, 12}), std::pair(3U, Indexes{5, 6, 12})}) {
    const CompactRange start = range_of(GetParam(), expected.leaves, resumed);
    RecordSearch capture(start, {.leaves = {expected.leaves[0]}});
    expected.check(proofs_from(capture, build(start, expected.leaves, capture, 4, true)), found);
  }
}

TEST_P(Provers, FindManyLeavesInTheOrderSoughtOrByIndex) {
  const Expected expected(GetParam(), lettered_leaves(GetParam(), "abacdaefgbh"));
  SoughtLeaves sought{lettered_leaves(GetParam(), "hbah"), false,
                      lettered_leaves(GetParam(), "cx")};
  for (const Indexes& found : {Indexes{10, 1, 9, 0, 2, 5, 10}, Indexes{0, 1, 2, 5, 9, 10}}) {
    RecordSearch search(empty(), sought);
    expected.check(proofs_from(search, build(empty(), expected.leaves, search, 4, true)), found);
    sought.by_index = true;
  }

  RecordSearch search(
      empty(), {lettered_leaves(GetParam(), "axby"), false, lettered_leaves(GetParam(), "zc")});
  build(empty(), lettered_leaves(GetParam(), "xyz"), search);  // From a device that then failed.
  try {
    search.selection().count(build(empty(), expected.leaves, search).end());
    ADD_FAILURE() << "all were found";
  } catch (const AbsentRecordError& error) {
    EXPECT_THAT(error.absent, ::testing::ElementsAre(1, 3));
    EXPECT_THAT(error.alternatives_seen, ::testing::ElementsAre(1));
  }
}

TEST_P(Provers, WorkShownASecondTimeOverrulesTheFirst) {
  const Expected expected(GetParam(), lettered_leaves(GetParam(), "abcdefgahij"));
  const Digests from_failing_device = lettered_leaves(GetParam(), "xaaxyzaxa");
  const auto check = [&](Capture&& prover, const Indexes& indexes) {
    build(empty(), from_failing_device, prover, 4);
    expected.check(proofs_from(prover, build(empty(), expected.leaves, prover, 3)), indexes);
  };
  check(PathCapture(empty(), Indexes{1, 8}), {1, 8});
  check(RecordSearch(empty(), {.leaves = {expected.leaves[0]}}), {0, 7});
  check(WholeTree(empty()), indexes_between(0, 11));
}

TEST_P(Provers, HandOutNothingThatMissesTheRoot) {
  const Digests leaves = lettered_leaves(GetParam(), "abcdefgh");
  const CompactRange tree = range_of(GetParam(), leaves, leaves.size());
  const auto check = [&](Capture&& prover) {
    build(empty(), lettered_leaves(GetParam(), "abcXefgh"), prover);
    const auto sink = [](const InclusionProof&) { ADD_FAILURE() << "a proof came out"; };
    EXPECT_THAT(outcome([&] { for_each_proof(prover, tree, sink); }), StartsWith("3 "));
  };
  check(PathCapture(empty(), Indexes{6}));
  check(RecordSearch(empty(), {.leaves = {leaves[0]}}));
  check(WholeTree(empty()));

  PathCapture shown_nothing(empty(), Indexes{0});
  EXPECT_THAT(outcome([&] { proofs_from(shown_nothing, tree); }), StartsWith("3 "));

  RecordSearch shown_wrong_leaf(empty(), {.leaves = {leaves[0]}});
  shown_wrong_leaf.on_level({0, 0}, lettered_leaves(GetParam(), "xa"));
  Digests nodes = leaves;
  empty().append_all(0, nodes, &shown_wrong_leaf);
  EXPECT_THAT(outcome([&] { proofs_from(shown_wrong_leaf, tree); }), StartsWith("3 the leaf"));
}

TEST_P(Provers, TakePairsFromSeveralThreads) {
  constexpr std::size_t kPiece = 50;
  const Expected expected(GetParam(), numbered_leaves(GetParam(), 4 * kPiece));
  const Indexes indexes = indexes_between(0, expected.leaves.size());
  PathCapture capture(empty(), indexes);
  Digests nodes = expected.leaves;
  std::vector<CompactRange> pieces;
  for (std::size_t first = 0; first < nodes.size(); first += kPiece) {
    pieces.emplace_back(scheme_of(GetParam()), first);
  }
  std::vector<std::thread> threads;
  threads.reserve(pieces.size());
  for (CompactRange& piece : pieces) {
    threads.emplace_back(
        [&] { piece.append_all(0, std::span(nodes).subspan(piece.begin(), kPiece), &capture); });
  }
  for (std::thread& thread : threads) thread.join();
  CompactRange tree = empty();
  for (const CompactRange& piece : pieces) tree.append(piece, &capture);
  expected.check(proofs_from(capture, tree), indexes);
}

TEST_P(Provers, AWholeTreeIsTheSameWhereverItSpills) {
  const Digests leaves = numbered_leaves(GetParam(), 7001);
  const CompactRange start = range_of(GetParam(), leaves, 1235);
  const auto expected = prove(GetParam(), leaves, indexes_between(start.end(), leaves.size()));
  for (const std::size_t limit : {std::size_t{0}, 64 * kKiB, 256 * kKiB, 128 * kMiB}) {
    WholeTree all(start, limit);
    const auto proofs = proofs_from(all, build(start, leaves, all, 999));
    EXPECT_TRUE(same_proofs(proofs, expected)) << limit;
  }
}

TEST_P(Provers, AWholeTreeGoesOnFromAnyPlaceInATile) {
  const Digests leaves = numbered_leaves(GetParam(), 1100);
  for (const std::size_t resumed : {255U, 256U, 257U, 384U, 512U, 1023U, 1024U}) {
    const CompactRange start = range_of(GetParam(), leaves, resumed);
    WholeTree all(start);
    EXPECT_TRUE(same_proofs(proofs_from(all, build(start, leaves, all, 100)),
                            prove(GetParam(), leaves, indexes_between(resumed, leaves.size()))))
        << resumed;
  }
}

TEST_P(Provers, ASearchIsTheSameWhereverItSpills) {
  Digests leaves = numbered_leaves(GetParam(), 9001);
  Digests from_failing_device = leaves;
  const CompactRange start = range_of(GetParam(), leaves, 1235);
  Indexes matches;
  // Every leaf of one stretch, and ever fewer after it.
  for (std::size_t i = start.end(); i < leaves.size(); i += 1 + i / 6000 * (i / 1000)) {
    leaves[i] = from_failing_device[i - i / 2000] = leaves[0];
    matches.push_back(i);
  }
  const auto expected = prove(GetParam(), leaves, matches);
  for (const std::size_t limit : {std::size_t{0}, 64 * kKiB, 4 * kMiB}) {
    RecordSearch search(start, {.leaves = {leaves[0]}}, limit);
    build(start, from_failing_device, search, 700);
    EXPECT_TRUE(same_proofs(proofs_from(search, build(start, leaves, search, 999)), expected))
        << limit;
  }
}

TEST_P(Provers, ProveLeavesOfATreeOfTheLargestSize) {
  constexpr std::uint64_t kResumed = kMaxLeaves - 3;
  CompactRange tree(scheme_of(GetParam()), 0, kResumed, numbered_leaves(GetParam(), 61), false);
  PathCapture capture(tree, Indexes{kResumed, kMaxLeaves - 1});
  WholeTree all(tree);
  Digests leaves = lettered_leaves(GetParam(), "abc");
  all.on_level({0, kResumed}, leaves);
  tree.append_all(0, leaves, &capture);
  for (const auto& proofs : {proofs_from(capture, tree), proofs_from(all, tree)}) {
    EXPECT_EQ(verdict({claim_of(proofs.front())},
                      {.root = tree.root(), .spec = {&tree.scheme()}, .record = "a"}),
              "ok");
    EXPECT_EQ(verdict({claim_of(proofs.back())},
                      {.root = tree.root(), .spec = {&tree.scheme()}, .record = "c"}),
              "ok");
  }
}

TEST_P(Provers, RefuseWhatTheTreeCannotProve) {
  const Digests leaves = lettered_leaves(GetParam(), "abc");
  EXPECT_EQ(outcome([&] {
              prove(GetParam(), leaves, {0, 3});
            }),
            "2 index 3 is past the end: the tree has 3 records");
  EXPECT_EQ(outcome([&] { prove(GetParam(), {}, {0}); }),
            "2 index 0 is past the end: the tree has 0 records");
  EXPECT_THAT(outcome([&] { prove(GetParam(), leaves, {~std::uint64_t{0}}); }),
              HasSubstr("past the end"));
  EXPECT_THAT(outcome([&] {
                PathCapture(range_of(GetParam(), leaves, 2), Indexes{2, 1});
              }),
              StartsWith("2 index 1 lies inside the resumed state of 2 records"));
  RecordSearch absent(empty(), {.leaves = {Digest{}}});
  EXPECT_EQ(outcome([&] { proofs_from(absent, build(empty(), leaves, absent)); }),
            "2 the record is not among the 3 records read");
}

TEST(Consistency, EveryProofOfEverySmallTreeIsAsDefinedAndVerifies) {
  const Digests all = numbered_leaves(SchemeId::rfc6962, kLargestSmallTree);
  Digests leaves;
  Digests roots{oracle::sha256("")};
  for (const Digest& leaf : all) {
    leaves.push_back(leaf);
    roots.push_back(oracle::root(SchemeId::rfc6962, leaves));
    for (std::size_t old_size = 0; old_size <= leaves.size(); ++old_size) {
      const Digests path = old_size == 0 ? Digests() : defined::consistency(leaves, old_size);
      for (const std::size_t resumed : {std::size_t{0}, old_size / 2, old_size}) {
        const CompactRange start = range_of(SchemeId::rfc6962, leaves, resumed);
        const auto capture = capture_for_consistency(start, old_size);
        const CompactRange tree = build(start, leaves, *capture, 12, true);
        const auto proof = vkmr::prove_consistency(tree, capture->nodes(), old_size);
        ASSERT_TRUE(proof.path == path && proof.old_size == old_size && proof.size == leaves.size())
            << old_size << " to " << leaves.size() << " from " << resumed;
        ASSERT_EQ(verdict({proof}, {.root = roots.back(),
                                    .spec = {&rfc6962_scheme()},
                                    .old_root = roots[old_size]}),
                  "ok");
      }
    }
  }
}

TEST(Consistency, RefusesWhatTheTreeCannotProve) {
  const Digests leaves = numbered_leaves(SchemeId::rfc6962, 5);
  EXPECT_EQ(outcome([&] { prove_consistency(leaves, 6); }),
            "2 old size 6 is past the end: the tree has 5 records");
  EXPECT_THAT(outcome([&] { capture_for_consistency(range_of(SchemeId::rfc6962, leaves, 4), 3); }),
              StartsWith("2 old size 3 lies inside the resumed state"));
  EXPECT_THAT(outcome([&] { capture_for_consistency(range_of(SchemeId::bitcoin, leaves), 3); }),
              StartsWith("2 the bitcoin scheme has no consistency proofs"));
}

}  // namespace
}  // namespace vkmr::test
