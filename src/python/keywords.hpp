#pragma once

#include <optional>
#include <string>

#include "job/trust.hpp"
#include "python/calls.hpp"

// From Python's values to ours. A value of the wrong type raises TypeError.

namespace vkmr::python {

/// The keywords that stand for the flags of a spec, and for --device, --threads and --cross-check.
struct Keywords {
  Keywords(nb::handle scheme, const nb::kwargs& keywords);

  GivenSpec spec;
  EngineChoice engines;
};

[[noreturn]] void refuse_type(std::string_view wanted, nb::handle value);

/// The bytes of a `bytes`, `bytearray` or `str`, which has them in UTF-8. They last as it does.
std::optional<Bytes> bytes_in(nb::handle value);
std::string path_in(nb::handle value);
std::optional<std::uint64_t> count_in(nb::handle value);
/// From 32 bytes, or a hash or tagged line as text.
std::optional<TrustedRoot> root_in(nb::handle value);
/// From a tuple or list.
Cells cells_in(nb::handle row, const RowTypes& types);

inline nb::bytes python_bytes(const Digest& digest) {
  return nb::bytes(digest.data(), digest.size());
}

}  // namespace vkmr::python
