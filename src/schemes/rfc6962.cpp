#include <bit>

#include "hash/sha256/hasher.hpp"
#include "schemes/table.hpp"

namespace vkmr {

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

}  // namespace vkmr
