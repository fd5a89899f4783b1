#include <map>
#include <random>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "definitions.hpp"
#include "hash/sha256/hasher.hpp"
#include "proof/capture.hpp"
#include "proof/held_tree.hpp"
#include "proof/verifier.hpp"
#include "support/oracle.hpp"
#include "trees.hpp"

namespace vkmr::test {
namespace {

Digest flipped(Digest digest) {
  digest[7] ^= 0x10;
  return digest;
}

/// Holds that a proof is refused, for the reason given, once `damage` is done to it.
template <class Proof, class Damage>
void expect_refused(Proof proof, const Trusted& trusted, const std::string& reason,
                    const Damage& damage) {
  damage(proof);
  const std::string found = verdict({proof}, trusted);
  if (!found.starts_with("1 wrong " + reason)) ADD_FAILURE() << found << ", not wrong " << reason;
}

template <class Proof>
void expect_damaged_hashes_refused(const Proof& good, Digests Proof::*list, const Trusted& trusted,
                                   const std::string& reason) {
  expect_refused(good, trusted, "root", [&](Proof& p) { p.root = flipped(trusted.root); });
  expect_refused(good, trusted, "length", [&](Proof& p) { (p.*list).push_back(trusted.root); });
  if ((good.*list).empty()) return;
  expect_refused(good, trusted, "length", [&](Proof& p) { (p.*list).pop_back(); });
  for (std::size_t i = 0; i < (good.*list).size(); ++i) {
    expect_refused(good, trusted, reason, [&](Proof& p) { (p.*list)[i] = flipped((p.*list)[i]); });
  }
}

std::vector<InclusionProof> all_proofs(SchemeId scheme, const Digests& leaves) {
  const CompactRange start = range_of(scheme, leaves);
  WholeTree all(start);
  return proofs_from(all, build(start, leaves, all));
}

PartialTree partial_tree_of(const Digests& leaves, const Indexes& indexes) {
  PartialTreeBuilder builder;
  for (const InclusionProof& proof : prove(SchemeId::bitcoin, leaves, indexes)) builder.add(proof);
  return std::move(builder).finish();
}

void expect_every_damage_refused(const InclusionProof& proof) {
  const InclusionClaim good = claim_of(proof);
  const Spec spec{proof.scheme};
  const Trusted trusted{.root = proof.root, .spec = spec};
  expect_damaged_hashes_refused(good, &InclusionClaim::path, trusted, "root");
  expect_refused(good, trusted, "root", [&](auto& p) { p.leaf = flipped(proof.leaf); });
  for (std::uint64_t other = 0; other <= proof.size + 1; ++other) {
    if (other != proof.index) {
      expect_refused(good, trusted, other < proof.size ? "" : "index",
                     [&](auto& p) { p.index = other; });
    }
    if (other != proof.size) {
      expect_refused(good, {.root = proof.root, .size = proof.size, .spec = spec}, "size",
                     [&](auto& p) { p.size = other; });
    }
  }
  EXPECT_THAT(verdict({good}, {.root = flipped(proof.root), .spec = spec}),
              StartsWith("1 wrong root"));
  EXPECT_THAT(verdict({good}, {.root = proof.root, .spec = spec, .record = "?"}),
              StartsWith("1 wrong leaf"));
}

TEST(Verifier, RefusesEveryDamagedInclusionProof) {
  for (const SchemeId scheme : kSha256Schemes) {
    for (const std::size_t size : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U, 13U, 16U, 17U, 35U}) {
      for (const InclusionProof& proof : all_proofs(scheme, numbered_leaves(scheme, size))) {
        SCOPED_TRACE(formatted("{}, index {} of {}", scheme_name(scheme), proof.index, size));
        expect_every_damage_refused(proof);
      }
    }
  }
}

TEST(Verifier, RefusesEveryDamagedConsistencyProof) {
  for (std::size_t size = 1; size <= 18; ++size) {
    for (std::size_t old_size = 1; old_size <= size; ++old_size) {
      SCOPED_TRACE(formatted("{} to {}", old_size, size));
      const auto good = prove_consistency(numbered_leaves(SchemeId::rfc6962, size), old_size);
      const Trusted trusted{
          .root = good.root, .size = size, .spec = {&rfc6962_scheme()}, .old_root = good.old_root};
      expect_damaged_hashes_refused(good, &ConsistencyProof::path, trusted, "");
      expect_refused(good, trusted, "old root", [](auto& p) { p.old_root = flipped(p.old_root); });
      expect_refused(good, trusted, "size", [](auto& p) { ++p.size; });
      expect_refused(good, trusted, "index", [](auto& p) { p.old_size = p.size + 1; });
      expect_refused(good, trusted, "", [](auto& p) { p.old_size = 0, p.path = {}; });
      if (old_size == size) continue;
      expect_refused(good, trusted, "root", [](auto& p) { p.old_size = p.size, p.path = {}; });
    }
  }
}

TEST(Verifier, RefusesEveryPositionInThePadding) {
  for (std::size_t size = 3; size <= 70; ++size) {
    // Spells the padding out: a list of 2^k leaves with the same root.
    Digests padded = numbered_leaves(SchemeId::bitcoin, size);
    const Trusted trusted{.root = oracle::root(SchemeId::bitcoin, padded)};
    while (!std::has_single_bit(padded.size())) {
      const std::ptrdiff_t width = std::ptrdiff_t{1} << std::countr_zero(padded.size());
      const Digests tail(padded.end() - width, padded.end());
      padded.insert(padded.end(), tail.begin(), tail.end());
    }
    for (const InclusionProof& proof : all_proofs(SchemeId::bitcoin, padded)) {
      InclusionClaim claim = claim_of(proof);
      const char* expected = proof.index < size ? "ok" : "1 wrong index";
      ASSERT_EQ(proof.looks_like_padding, proof.index >= size);
      ASSERT_THAT(verdict({claim}, trusted), StartsWith(expected));
      claim.size.reset();
      ASSERT_THAT(verdict({claim}, trusted), StartsWith(expected));
    }
    if (padded.size() == size) continue;
    EXPECT_THAT(verdict({partial_tree_of(padded, {size})}, trusted), StartsWith("1 wrong index"));
  }
}

TEST(Verifier, RefusesARepeatOnlyWhereAShorterListHasTheSameRoot) {
  std::map<Digest, std::size_t> shortest;
  for (std::size_t size = 1; size <= 9; ++size) {
    for (unsigned pattern = 0; pattern < 1U << (size - 1); ++pattern) {
      const Digests leaves =
          lettered_leaves(SchemeId::bitcoin, formatted("{:0{}b}", pattern, size));
      for (const InclusionProof& proof : all_proofs(SchemeId::bitcoin, leaves)) {
        const std::size_t certain = shortest.try_emplace(proof.root, size).first->second;
        ASSERT_EQ(verdict({claim_of(proof)}, {.root = proof.root}) == "ok", proof.index < certain)
            << "index " << proof.index << " of pattern " << pattern << " in " << size;
        ASSERT_EQ(verdict({claim_of(proof)}, {.root = proof.root, .size = size}), "ok");
      }
    }
  }
}

TEST(Verifier, HoldsAPathToTheSizeThatItsProofStates) {
  const auto proof = prove(SchemeId::bitcoin, lettered_leaves(SchemeId::bitcoin, "abcd"), {2})[0];
  const Trusted trusted{.root = proof.root};
  const InclusionClaim good = claim_of(proof);
  expect_refused(good, trusted, "size", [](auto& p) { p.size = 3; });
  expect_refused(good, trusted, "length", [](auto& p) { p.size = 5; });
  expect_refused(good, trusted, "size", [](auto& p) { p.size = ~std::uint64_t{0}; });
  expect_refused(good, trusted, "index", [](auto& p) { p.size.reset(), p.index += 4; });
  expect_refused(good, trusted, "length", [](auto& p) { p.size.reset(), p.path.resize(64); });
  EXPECT_THAT(verdict({good}, {.root = proof.root, .spec = {&rfc6962_scheme()}}),
              StartsWith("1 wrong scheme"));
}

TEST(Verifier, ReadsTrustedHashesInTheOrderOfTheProof) {
  const auto proof = prove(SchemeId::bitcoin, lettered_leaves(SchemeId::bitcoin, "abc"), {1})[0];
  const Claim claim{claim_of(proof), ByteOrder::display};
  const Digest root = in_order(proof.root, ByteOrder::display);
  EXPECT_EQ(verdict(claim, {.root = root, .leaf = in_order(proof.leaf, ByteOrder::display)}), "ok");
  EXPECT_EQ(verdict(claim, {.root = root, .record = "b"}), "ok");
  EXPECT_THAT(verdict(claim, {.root = proof.root}), HasSubstr("reverse order"));
  EXPECT_THAT(verdict(claim, {.root = root, .leaf = proof.leaf}), HasSubstr("reverse order"));
}

TEST(Verifier, NeedsEverythingTrustedToBeUsed) {
  const Digests leaves = lettered_leaves(SchemeId::rfc6962, "abc");
  const ConsistencyProof consistency = prove_consistency(leaves, 2);
  const Trusted trusted{.root = consistency.root,
                        .spec = {&rfc6962_scheme()},
                        .old_root = consistency.old_root,
                        .record = "a"};
  const Claim inclusion{claim_of(prove(SchemeId::rfc6962, leaves, {0})[0])};
  const auto outcome_of = [&](const std::vector<Claim>& claims) {
    return outcome([&] {
      Verifier verifier(trusted);
      for (const Claim& claim : claims) verifier.check(claim);
      EXPECT_EQ(verifier.finish(), claims.size());
    });
  };
  EXPECT_EQ(outcome_of({inclusion, {consistency}}), "ok");
  EXPECT_EQ(outcome_of({}), "2 no proofs");
  EXPECT_THAT(outcome_of({inclusion}), StartsWith("2 an old root was given"));
  EXPECT_THAT(outcome_of({{consistency}}), StartsWith("2 a record was given"));
  EXPECT_EQ(verdict({consistency}, {.root = trusted.root, .spec = trusted.spec}),
            "2 a consistency proof needs an old root");
}

/// The record of 64 bytes that hashes to the parent of these two.
std::string as_one_record(const Digest& left, const Digest& right) {
  return std::string(text_of(left)).append(text_of(right));
}

TEST(Verifier, TakesTwoChildrenForABitcoinRecordInNoFormat) {
  const Digests leaves = lettered_leaves(SchemeId::bitcoin, "abcd");
  const Digests parents{bitcoin_scheme().node(leaves[0], leaves[1]),
                        bitcoin_scheme().node(leaves[2], leaves[3])};
  const InclusionProof forged = prove(SchemeId::bitcoin, parents, {0})[0];
  InclusionClaim sizeless = claim_of(forged);
  sizeless.size.reset();
  const std::string record = as_one_record(leaves[0], leaves[1]);
  for (const Claim& claim :
       {Claim{claim_of(forged)}, Claim{sizeless}, Claim{partial_tree_of(parents, {0})}}) {
    for (const auto& [encoding, text] :
         {std::pair(Encoding::text, record), std::pair(Encoding::hex, to_hex(bytes_of(record))),
          std::pair(Encoding::base64, to_base64(bytes_of(record)))}) {
      Trusted trusted{.root = forged.root,
                      .spec = {.encoding = encoding},
                      .record = text,
                      .record_is_line = encoding != Encoding::text};
      EXPECT_THAT(verdict(claim, trusted), StartsWith("2 in bitcoin a record of 64 bytes"));
      trusted.size = 4;
      EXPECT_THAT(verdict(claim, trusted), StartsWith("1 wrong "));
      trusted.size = 2;
      EXPECT_EQ(verdict(claim, trusted), "ok");
    }
  }
}

TEST(Verifier, NeedsTheSizeForATransactionOf64Bytes) {
  const std::string inputs_and_outputs =
      "01" + std::string(72, '1') + "00ffffffff01" + std::string(16, '0') + "0451515151";
  const std::string plain = "01000000" + inputs_and_outputs + "00000000";
  const InclusionProof proof =
      prove(SchemeId::bitcoin, {bitcoin_scheme().leaf(from_hex(plain)), Digest{}}, {0})[0];
  const std::string with_witness = "010000000001" + inputs_and_outputs + "01015100000000";
  for (const std::string& hex : {plain, with_witness}) {
    Trusted trusted{.root = proof.root,
                    .spec = {.encoding = Encoding::tx},
                    .record = hex,
                    .record_is_line = true};
    EXPECT_THAT(verdict({claim_of(proof)}, trusted), HasSubstr("a record of 64 bytes"));
    trusted.size = 2;
    EXPECT_EQ(verdict({claim_of(proof)}, trusted), "ok");
  }
}

HeldTree held_tree_of(const Scheme& scheme, const std::vector<std::string>& records) {
  Digests leaves;
  for (const std::string& record : records) leaves.push_back(scheme.leaf(bytes_of(record)));
  return {scheme, leaves, positions_of(leaves, /*sorts=*/false)};
}

TEST(SortedPairs, PassNoInnerNodeAsARecordAtAnyDepth) {
  const Scheme& scheme = keccak_scheme();
  std::vector<std::string> records;
  for (std::uint8_t size = 1; size <= 20; ++size) {
    // The halves of every other record are out of order, and so are nobody's children.
    records.push_back(as_one_record({size}, {size % 2 == 0 ? std::uint8_t{0} : size}));
    const HeldTree tree = held_tree_of(scheme, records);
    for (std::size_t row = 0; row < size; ++row) {
      SCOPED_TRACE(formatted("row {} of {}", row, size));
      InclusionProof proof;
      tree.prove(row, proof);
      Trusted trusted{.root = tree.root(), .spec = {&scheme}, .record = records[row]};
      SortedPairProof bare{.path = proof.path};
      EXPECT_THAT(verdict({bare}, trusted), StartsWith("2 in keccak a record of 64 bytes"));
      trusted.size = size;
      EXPECT_THAT(
          verdict({bare}, trusted),
          StartsWith(row % 2 == 1 || bare.path.size() == tree_height(size) ? "ok"
                                                                           : "1 wrong length"));
      Digest node = proof.leaf;
      for (const Digest& sibling : proof.path) {
        trusted.record = as_one_record(std::min(node, sibling), std::max(node, sibling));
        node = scheme.node(node, sibling);
        bare.path.erase(bare.path.begin());
        EXPECT_THAT(verdict({bare}, trusted), StartsWith("1 wrong length"));
      }
    }
  }
}

TEST(SortedPairs, HoldAMultiproofToTheSize) {
  const Scheme& scheme = openzeppelin_scheme();
  std::vector<std::string> records;
  for (std::size_t size = 1; size <= 7; ++size) {
    records.push_back(std::to_string(size));
    const HeldTree tree = held_tree_of(scheme, records);
    for (unsigned chosen = 1; chosen < 1U << size; ++chosen) {
      SCOPED_TRACE(formatted("rows {:b} of {}", chosen, size));
      Indexes rows;
      for (std::size_t row = 0; row < size; ++row) {
        if ((chosen >> row & 1) != 0) rows.push_back(row);
      }
      const Multiproof together = tree.prove_together(rows);
      SortedPairProof proof{.path = together.hashes, .flags = together.flags};
      for (const std::uint64_t row : together.rows)
        proof.subjects.push_back({tree.nodes()[tree.slot_of(row)]});
      const auto with_size = [&](std::uint64_t trusted_size) {
        return verdict({proof}, {.root = tree.root(), .size = trusted_size, .spec = {&scheme}});
      };
      EXPECT_EQ(with_size(size), "ok");
      // A proof of all the leaves leaves no doubt about their number.
      const std::size_t doubt = rows.size() == size ? 1 : 3 * size;
      for (const std::size_t wrong : {rows.size() - 1, size + doubt})
        EXPECT_THAT(with_size(wrong), StartsWith("1 wrong length"));
    }
  }
}

TEST(SortedPairs, PassTheRootAsALeafOnlyInATreeOfOne) {
  for (const Scheme* scheme : {&keccak_scheme(), &openzeppelin_scheme()}) {
    const Digest root{1};
    for (const SortedPairProof& proof :
         {SortedPairProof{}, SortedPairProof{.subjects = {{root}}},
          SortedPairProof{.subjects = {{root}}, .flags = std::vector<bool>()}}) {
      Trusted trusted{.root = root, .spec = {scheme}, .leaf = root};
      EXPECT_THAT(verdict({proof}, trusted), StartsWith("1 wrong leaf"));
      trusted.size = 2;
      EXPECT_THAT(verdict({proof}, trusted), StartsWith("1 wrong length"));
      trusted.size = 1;
      EXPECT_EQ(verdict({proof}, trusted), "ok");
    }
  }
}

TEST(SortedPairs, DoNotLetAProofSplitPackedBytes) {
  const Scheme& scheme = keccak_scheme();
  const SortedPairProof proof{.types = "uint8,uint8", .subjects = {{.row = Cells{"1", "2"}}}};
  const auto with_types = [&](const std::string& types) {
    return verdict({proof}, {.root = scheme.leaf(from_hex("0102")),
                             .spec = {.scheme = &scheme, .types = types}});
  };
  EXPECT_EQ(with_types(""), "2 this proof is about a typed row");
  EXPECT_THAT(with_types("uint16"), StartsWith("1 wrong types"));
  EXPECT_EQ(with_types("uint8,uint8"), "ok");
}

TEST(PartialTrees, AreAsDefinedAndRefusedWhenDamaged) {
  std::mt19937 random(37);
  for (std::size_t size = 1; size <= 70; ++size) {
    const Digests leaves = numbered_leaves(SchemeId::bitcoin, size);
    for (const unsigned rarity : {1U, 4U, 100U}) {
      Indexes indexes;
      for (std::uint64_t i = 0; i < size; ++i) {
        if (random() % rarity == 0) indexes.push_back(i);
      }
      if (indexes.empty()) indexes.push_back(random() % size);
      SCOPED_TRACE(formatted("{} of {}", ::testing::PrintToString(indexes), size));

      const PartialTree good = partial_tree_of(leaves, indexes);
      const defined::PartialTree expected = defined::partial_tree(leaves, indexes);
      ASSERT_TRUE(good.hashes == expected.hashes && good.flags == expected.flags);
      const Trusted trusted{.root = oracle::root(SchemeId::bitcoin, leaves),
                            .leaf = leaves[indexes.back()]};
      ASSERT_EQ(verdict({good}, trusted), "ok");
      ASSERT_EQ(evaluate(good).leaves.size(), indexes.size());
      if (rarity < 100) continue;

      expect_damaged_hashes_refused(good, &PartialTree::hashes, {.root = trusted.root}, "root");
      expect_refused(good, trusted, "length", [](auto& p) { p.flags.pop_back(); });
      expect_refused(good, trusted, "length", [](auto& p) { p.flags.push_back(true); });
      expect_refused(good, trusted, "length", [](auto& p) { p.flags.resize(p.flags.size() + 8); });
      expect_refused(good, trusted, "index", [](auto& p) { p.size = 0; });
      expect_refused(good, trusted, "leaf",
                     [](auto& p) { p.flags = {false}, p.hashes = {p.root}; });
      EXPECT_THAT(verdict({good}, {.root = trusted.root, .record = "?"}),
                  StartsWith("1 wrong leaf"));
    }
  }
}

TEST(PartialTrees, DoNotProveALeafThatIsOnlyASibling) {
  const Digests leaves = lettered_leaves(SchemeId::bitcoin, "abcd");
  const PartialTree tree = partial_tree_of(leaves, {0});
  EXPECT_THAT(verdict({tree}, {.root = tree.root, .record = "b"}), StartsWith("1 wrong leaf"));
}

}  // namespace
}  // namespace vkmr::test
