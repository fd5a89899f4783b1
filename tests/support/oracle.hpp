#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schemes/table.hpp"

namespace vkmr::test {

/// The schemes that the oracle knows. A test holds this list to the table of schemes.
enum class SchemeId {
  bitcoin,
  rfc6962,
  keccak,
  openzeppelin,
  bittorrent,
  dmverity,
  fsverity,
  uniswap
};
/// Those whose whole tree an engine builds.
inline constexpr std::array kSchemeIds{SchemeId::bitcoin, SchemeId::rfc6962, SchemeId::keccak,
                                       SchemeId::openzeppelin, SchemeId::bittorrent};
/// Their engines are those of BitTorrent.
inline constexpr std::array kVeritySchemes{SchemeId::dmverity, SchemeId::fsverity};
inline constexpr std::array kSha256Schemes{SchemeId::bitcoin, SchemeId::rfc6962};
inline constexpr std::array kKeccakSchemes{SchemeId::keccak, SchemeId::openzeppelin};
/// Those with states.
inline constexpr std::array kStreamingSchemes{SchemeId::bitcoin, SchemeId::rfc6962,
                                              SchemeId::keccak};

inline std::string_view scheme_name(SchemeId id) {
  return std::array{"bitcoin",    "rfc6962",  "keccak",   "openzeppelin",
                    "bittorrent", "dmverity", "fsverity", "uniswap"}
      .at(static_cast<std::size_t>(id));
}
inline const Scheme& scheme_of(SchemeId id) { return scheme_named(scheme_name(id)); }

}  // namespace vkmr::test

/// The trees as their specifications define them, with every level in memory, on the SHA-256 of
/// OpenSSL or of Windows.
namespace vkmr::test::oracle {

Digest sha256(std::string_view message);
/// With the padding 6 it is SHA3-256, by which a test holds it to another implementation.
Digest keccak256(std::string_view message, std::uint8_t padding = 1);
Digest leaf(SchemeId scheme, std::string_view record);
Digest node(SchemeId scheme, const Digest& left, const Digest& right);
std::vector<Digest> leaves(SchemeId scheme, const std::vector<std::string>& records);
/// As an engine builds it: in levels, and unsorted.
Digest root(SchemeId scheme, std::vector<Digest> level);
Digest root(SchemeId scheme, const std::vector<std::string>& records);
/// The root of a file's chunks, in a scheme that an engine builds whole.
Digest chunk_root(SchemeId scheme, std::string_view file, std::size_t chunk_size);
/// dm-verity's root hash or fs-verity's digest. `salt` has bytes, not hex.
Digest verity_root(SchemeId scheme, const std::string& file, std::size_t block_size,
                   const std::string& salt);
/// As OpenZeppelin builds it from leaves in this order.
Digest array_root(const std::vector<Digest>& leaves);

}  // namespace vkmr::test::oracle
