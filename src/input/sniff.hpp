#pragma once

#include <bit>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/suspicion.hpp"
#include "spec/spec.hpp"

namespace vkmr {

class Utf32Error : public InputError {
 public:
  Utf32Error() : InputError("this is UTF-32 text") {}
};

struct ByteOrderMark {
  /// This many bytes are enough to tell.
  static constexpr std::size_t kLongest = 4;

  /// The one that `head` starts with. Throws Utf32Error.
  static ByteOrderMark of(std::string_view head);

  /// 0 if there is none.
  std::size_t size = 0;
  std::optional<std::endian> utf16;
};

struct Sniffed {
  ByteOrderMark mark;
  std::optional<Suspicion> suspicion;
};

/// Looks at the first bytes. If the spec forgives it, `input` then goes on after its byte order
/// mark, and in UTF-8.
Sniffed sniff(ByteInput& input, const Spec& spec);

}  // namespace vkmr
