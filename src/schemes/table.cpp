#include "schemes/table.hpp"

#include <array>
#include <bit>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hash/keccak/hasher.hpp"
#include "hash/sha256/hasher.hpp"

namespace vkmr {

/// The tree of a Bitcoin block's transactions.
const Scheme& bitcoin_scheme() {
  static const Scheme scheme{
      .name = "bitcoin",
      .hashes = sha256::method(sha256::Construction::doubled),
      .odd_node = OddNodeRule::pairs_with_itself(),
      .empty_root = std::nullopt,
      .shader_word_order = std::endian::big,
      .benchmark_roots = {"7b226512056258bda1ff9d37667a988b24a75a581f1d80a19d08346c5e5b2247",
                          "c118180edd26365dd140480159e02b0f12aefe17c2dd4adab9832173e6a9ed57",
                          "67383f7c3ee06c0ff16e1128d95d4053b0abce037bde18f5d1a2bf93e265c86e",
                          "a74d735137c411287ed74f42a028b5e2d224ea2e125c480330aa53883672c1e0",
                          "d6059702316608ddf81a95b9454b75efc834b6c180fe1855363f41698bac6acb"},
  };
  return scheme;
}

/// The tree of transparency logs (RFC 6962, section 2.1).
const Scheme& rfc6962_scheme() {
  static const Scheme scheme{
      .name = "rfc6962",
      .hashes = sha256::method(sha256::Construction::prefixed),
      .odd_node = OddNodeRule::moves_up(),
      // The SHA-256 of no bytes.
      .empty_root =
          parse_digest("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"),
      .shader_word_order = std::endian::big,
      .benchmark_roots = {"2bced99913aa7c1ed852e8a9ecdabd6166082101a90f8d2b0ed18006d1290cdf",
                          "efe20fe858ea81a174dafe5c4979373dd53fa8589583394e5a2e9c08dd795c6e",
                          "44948564eb6d8b6ffdc957409f9bdc15e5fad43a1dbed74dd7a1ef74320a3cb4",
                          "7d7cb549e8c64fa7513e35e5a9a3b3832056f29e67be48f4e49d234d692da72f",
                          "ae50f9633a0422e37fc32dfb974d546c483b596caf4ed8a81cb989a200d8a548"},
  };
  return scheme;
}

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

/// Uniswap's merkle-distributor, which is `keccak` with rules for its rows.
const Scheme& uniswap_scheme() {
  static const Scheme scheme = [] {
    Scheme own = keccak_scheme();
    own.name = "uniswap";
    own.sorts_leaves = true;
    own.fixed_types = "index,address,uint256";
    return own;
  }();
  return scheme;
}

namespace {

/// Engines build the binary tree of BitTorrent. A verity tree asks them only for leaves.
Scheme tree_of_blocks(std::string_view name, const BlockRule& blocks) {
  return {.name = name,
          .shaders = "sha256",
          .hashes = sha256::method(sha256::Construction::single),
          .odd_node = OddNodeRule::pairs_with_zeros(),
          .shader_word_order = std::endian::big,
          .blocks = blocks};
}

}  // namespace

/// A file's `pieces root` in BitTorrent v2 (BEP 52).
const Scheme& bittorrent_scheme() {
  static const Scheme scheme = tree_of_blocks("bittorrent", {16 * kKiB, 16 * kKiB, 16 * kKiB});
  return scheme;
}

/// The root hash of veritysetup, in format 1, with hash blocks as large as data blocks.
const Scheme& dmverity_scheme() {
  static const Scheme scheme =
      tree_of_blocks("dmverity", {4 * kKiB, 512, 512 * kKiB, 256, Verity::dm});
  return scheme;
}

/// The digest of `fsverity digest`.
const Scheme& fsverity_scheme() {
  static const Scheme scheme =
      tree_of_blocks("fsverity", {4 * kKiB, 64, 512 * kKiB, 32, Verity::fs});
  return scheme;
}

std::span<const Scheme* const> all_schemes() {
  static const std::array table{&bitcoin_scheme(),      &rfc6962_scheme(),    &keccak_scheme(),
                                &openzeppelin_scheme(), &bittorrent_scheme(), &dmverity_scheme(),
                                &fsverity_scheme(),     &uniswap_scheme()};
  return table;
}

const Scheme& scheme_named(std::string_view name) {
  for (const Scheme* scheme : all_schemes()) {
    if (scheme->name == name) return *scheme;
  }
  throw InputError("unknown scheme '{}'", excerpt(name));
}

}  // namespace vkmr
