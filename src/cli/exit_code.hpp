#pragma once

#include "base/error.hpp"

namespace vkmr::cli {

constexpr int exit_code(ErrorKind kind) {
  if (kind == ErrorKind::mismatch) return 1;
  return kind == ErrorKind::bad_input ? 2 : 3;
}

}  // namespace vkmr::cli
