#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"

// Forgiving lines drop CRs and blank lines, so different binary files could share a root. They are
// therefore only for text, and an input with a NUL byte anywhere is not text.

namespace vkmr {

/// A line that cannot be decoded, found by code that sees only a part of the input.
class LineError : public Error {
 public:
  LineError(std::uint64_t lines_before, std::string cause, const char* noun = "line")
      : Error(ErrorKind::bad_input, formatted("{} {}: {}", noun, lines_before + 1, cause)),
        lines_before_(lines_before),
        cause_(std::move(cause)),
        noun_(noun) {}

  /// The same error in a larger part, with `lines` more before it.
  [[nodiscard]] LineError after(std::uint64_t lines) const {
    return with_hint(LineError(lines_before_ + lines, cause_, noun_), hint());
  }

  [[nodiscard]] std::uint64_t lines_before() const { return lines_before_; }
  /// The message without the line's number.
  [[nodiscard]] const std::string& cause_in_line() const { return cause_; }

 private:
  std::uint64_t lines_before_;
  std::string cause_;
  const char* noun_;
};

/// The first lines of a list of hashes or transactions are words.
class HeaderError : public InputError {
 public:
  /// `header` counts the lines that were skipped already, too.
  HeaderError(std::string_view cause, std::uint64_t header) : InputError("{}", cause) {
    set_hint(formatted("if that is a header, use --header {}", header));
  }
};

/// Returns decode(), with its InputError made a LineError.
template <class Decode>
auto at_line(std::uint64_t lines_before, Decode decode, const char* noun = "line") {
  try {
    return decode();
  } catch (const InputError& error) {
    throw with_hint(LineError(lines_before, error.what(), noun), error.hint());
  }
}

class NulError : public InputError {
 public:
  using InputError::InputError;
};

/// The error names no line, so it is the same whichever thread finds whichever NUL first.
inline NulError nul_error() {
  return with_hint(NulError("it has a NUL byte, so it is not text"),
                   "use `vkmr sum` to hash its bytes, -z if NULs end its records, or --exact to "
                   "keep NULs in lines");
}

inline void refuse_nul(Bytes text) {
  if (text_of(text).find('\0') != std::string_view::npos) throw nul_error();
}

}  // namespace vkmr
