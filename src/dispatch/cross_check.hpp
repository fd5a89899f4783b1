#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace vkmr {

/// Runs `checker` on the same bytes as `engine`, and throws MismatchError if they
/// reach different results. Only `engine` shows its tree to an observer.
std::unique_ptr<Engine> make_cross_checked_engine(std::unique_ptr<Engine> engine,
                                                  std::unique_ptr<Engine> checker);

}  // namespace vkmr
