#pragma once

#include "base/error.hpp"

namespace vkmr::cli {

/// From the mildest to the gravest.
enum class ExitCode { success = 0, mismatch = 1, bad_input = 2, device_failure = 3 };

inline ExitCode exit_code(const Error& error) {
  if (error.kind() == ErrorKind::mismatch) return ExitCode::mismatch;
  return error.kind() == ErrorKind::device ? ExitCode::device_failure : ExitCode::bad_input;
}

}  // namespace vkmr::cli
