#pragma once

#include "base/bytes.hpp"
#include "base/error.hpp"

// Forgiving lines drop CRs and blank lines, so different binary files could share a root. They are
// therefore only for text, and an input with a NUL byte anywhere is not text.

namespace vkmr {

/// The error names no line, so it is the same whichever thread finds whichever NUL first.
inline InputError nul_error() {
  return with_hint(InputError("it has a NUL byte, so it is not text"),
                   "use --chunk-size to hash its bytes, -z if NULs end its records, or --exact to "
                   "keep NULs in lines");
}

inline void refuse_nul(Bytes text) {
  if (text_of(text).find('\0') != std::string_view::npos) throw nul_error();
}

}  // namespace vkmr
