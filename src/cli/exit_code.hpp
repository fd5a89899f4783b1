#pragma once

#include "base/error.hpp"

namespace vkmr::cli {

/// A sanitizer reports crashes itself, and cannot follow a process that forks while threads run.
#ifdef VKMR_SANITIZED
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

/// A driver takes longer to free its objects one by one than the system takes to free them all. So
/// the process just ends, except where a sanitizer is to look for leaks.
inline constexpr bool kSkipsTeardown = !kIsSanitized;

constexpr int exit_code(ErrorKind kind) {
  if (kind == ErrorKind::mismatch) return 1;
  return kind == ErrorKind::bad_input ? 2 : 3;
}

}  // namespace vkmr::cli
