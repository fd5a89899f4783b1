#include "schemes/table.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "support/oracle.hpp"
#include "tree/compact_range.hpp"

namespace vkmr::test {
namespace {

Digest root_by_scheme(const Scheme& scheme, const std::vector<Digest>& leaves) {
  CompactRange range(scheme);
  for (const Digest& leaf : leaves) range.append(0, leaf);
  return range.root();
}

/// The leaves of the `address,uint256` rows 0x11…11,1 to 0x55…55,5.
std::vector<Digest> leaves_of_five_rows(const Scheme& scheme) {
  const std::string padding(scheme.row_encoding == RowEncoding::abi ? 24 : 0, '0');
  std::vector<Digest> leaves;
  for (char digit = '1'; digit <= '5'; ++digit) {
    leaves.push_back(
        scheme.leaf(from_hex(padding + std::string(40, digit) + std::string(63, '0') + digit)));
  }
  return leaves;
}

TEST(SchemeTable, IsAllKnownToTheOracle) {
  ASSERT_EQ(all_schemes().size(), kSchemeIds.size() + kVeritySchemes.size() + 1);
  // Its engines are those of keccak.
  EXPECT_EQ(&uniswap_scheme().hashes, &keccak_scheme().hashes);
  for (std::size_t i = 0; i < all_schemes().size(); ++i)
    EXPECT_EQ(all_schemes()[i], &scheme_of(static_cast<SchemeId>(i)));
  EXPECT_EQ(default_scheme().name, "bitcoin");
  for (const char* name : {"sha1", "", "Bitcoin", "bitcoin "})
    EXPECT_THROW(scheme_named(name), InputError) << name;
}

TEST(SchemeTable, GivesTheLeavesNodesAndOddNodesOfTheOracle) {
  for (const SchemeId id : kSchemeIds) {
    SCOPED_TRACE(scheme_name(id));
    const Scheme& scheme = scheme_of(id);
    std::vector<Digest> leaves;
    // These lengths lie at the edges of a node and of each hash's blocks.
    for (const std::size_t size : {0U, 1U, 54U, 55U, 56U, 64U, 135U, 136U, 137U}) {
      const std::string record(size, 'r');
      leaves.push_back(scheme.leaf(bytes_of(record)));
      EXPECT_EQ(leaves.back(), oracle::leaf(id, record)) << size;
      EXPECT_EQ(root_by_scheme(scheme, leaves), oracle::root(id, leaves)) << leaves.size();
    }
  }
}

TEST(SchemeTable, SaysTrulyWhatARootDoesNotFix) {
  for (const Scheme* scheme : all_schemes()) {
    SCOPED_TRACE(scheme->name);
    const Digest a{1};
    const Digest b{2};
    const Digest c{3};
    const bool loses_order = scheme->node(a, b) == scheme->node(b, a);
    const bool loses_length =
        root_by_scheme(*scheme, {a, b, c}) == root_by_scheme(*scheme, {a, b, c, c});
    EXPECT_EQ(scheme->sorts_pairs, loses_order);
    EXPECT_EQ(scheme->odd_node.is_ambiguous(), loses_length);
    EXPECT_EQ(scheme->has_consistency_proofs(), !loses_order && !loses_length);
    EXPECT_TRUE(loses_order || (!scheme->sorts_leaves && scheme->shape == Shape::levels));
  }
}

TEST(SchemeTable, GivesTheValuesOfEthereumsLibraries) {
  EXPECT_EQ(openzeppelin_scheme().shown(leaves_of_five_rows(openzeppelin_scheme()).front()),
            "0x60648906e1a3f55dd188e992dc24db68c6b6d455fe925705f5e110ed7889ad90");

  // These are from merkletreejs with `sortPairs`, and then with `sort`.
  const Scheme& keccak = keccak_scheme();
  std::vector<Digest> leaves = leaves_of_five_rows(keccak);
  EXPECT_EQ(keccak.shown(root_by_scheme(keccak, leaves)),
            "0x6a68451a14d04a8e96d71bc12883f35f885e781e97946185c437ccf1f3609fb5");
  std::sort(leaves.begin(), leaves.end());
  EXPECT_EQ(keccak.shown(root_by_scheme(keccak, leaves)),
            "0x84a5f9ecda87916d86abb9cd0acfceba69be300ebd14f5414b3f2640fc89b7ea");
}

}  // namespace
}  // namespace vkmr::test
