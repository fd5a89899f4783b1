#include "hash/keccak/hasher.hpp"
#include "schemes/table.hpp"

namespace vkmr {

/// merkletreejs with Keccak-256 and `sortPairs`.
const Scheme& keccak_scheme() {
  static const Scheme scheme{
      .name = "keccak",
      .hashes = keccak::method(keccak::LeafHashes::one),
      .odd_node = OddNodeRule::moves_up(),
      .sorts_pairs = true,
      .row_encoding = RowEncoding::packed,
      .hex_prefix = "0x",
      .shader_word_order = std::endian::little,
      .benchmark_roots = {"5091f38b6a20b530122679b83a657276626cb90b8a01910b190c87afe13b66db",
                          "2d33cf513d6c948a47e57c6e0d21d022e913c496005bf81106a8d3cf167409cb",
                          "db5db148ade9d27da6d8670248b89b5678f81d989f8bc3dd9336009d2d7bf481",
                          "6ab7ef0535890882042cd90283bcca46cef7e6555dcd3b8601e62514eeebc40c",
                          "b89240758935aba0bcb572d2e2c9312b6c51bc4e508b7ff64b866e651c9623cb"},
  };
  return scheme;
}

}  // namespace vkmr
