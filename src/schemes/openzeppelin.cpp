#include "hash/keccak/hasher.hpp"
#include "schemes/table.hpp"

namespace vkmr {

/// OpenZeppelin's StandardMerkleTree, and for ready-made leaves its SimpleMerkleTree.
const Scheme& openzeppelin_scheme() {
  static const Scheme scheme{
      .name = "openzeppelin",
      .hashes = keccak::method(keccak::LeafHashes::two),
      .odd_node = OddNodeRule::moves_up(),
      .sorts_pairs = true,
      .sorts_leaves = true,
      .shape = Shape::array,
      .row_encoding = RowEncoding::abi,
      .hex_prefix = "0x",
      .shader_word_order = std::endian::little,
      .benchmark_roots = {"dfa7f5c1e0a478dae5f1a0438c47d2ca5ba02db528e7d92fad64a614dac7f858",
                          "238bb0fd32c7c95479a119be2f2e6e43ce80112b7a90b240553a3dd022ca2a43",
                          "af0b524dcdeec3a62be56817bf0b86c1f4a5697dc86d1cb08b4e9fb893ff58ca",
                          "1c17975a748444ca1601011d27576aebfba62e5302b5700176d70c5ad0e26fae",
                          "70a8a7415abd44ce15ac726ca891990fae78368803f5da9bffee983340dfcd2a"},
  };
  return scheme;
}

}  // namespace vkmr
