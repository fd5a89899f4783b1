#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schemes/table.hpp"

namespace vkmr::test {

/// The schemes that the oracle knows. A test holds this list to the table of schemes.
enum class SchemeId { bitcoin, rfc6962 };
inline constexpr std::array kSchemeIds{SchemeId::bitcoin, SchemeId::rfc6962};

inline std::string_view scheme_name(SchemeId id) {
  return id == SchemeId::bitcoin ? "bitcoin" : "rfc6962";
}
inline const Scheme& scheme_of(SchemeId id) { return scheme_named(scheme_name(id)); }

}  // namespace vkmr::test

/// The trees as their specifications define them, with every level in memory, on the SHA-256 of
/// OpenSSL or of Windows.
namespace vkmr::test::oracle {

Digest sha256(std::string_view message);
Digest leaf(SchemeId scheme, std::string_view record);
Digest node(SchemeId scheme, const Digest& left, const Digest& right);
std::vector<Digest> leaves(SchemeId scheme, const std::vector<std::string>& records);
Digest root(SchemeId scheme, std::vector<Digest> level);
Digest root(SchemeId scheme, const std::vector<std::string>& records);

}  // namespace vkmr::test::oracle
