#include <bit>
#include <optional>

#include "hash/sha256/hasher.hpp"
#include "schemes/table.hpp"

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

}  // namespace vkmr
