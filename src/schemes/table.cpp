#include "schemes/table.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

std::span<const Scheme* const> all_schemes() {
  static const std::array table{&bitcoin_scheme(), &rfc6962_scheme(), &keccak_scheme(),
                                &openzeppelin_scheme()};
  return table;
}

const Scheme& scheme_named(std::string_view name) {
  for (const Scheme* scheme : all_schemes()) {
    if (scheme->name == name) return *scheme;
  }
  throw InputError("unknown scheme '{}'", excerpt(name));
}

}  // namespace vkmr
