#pragma once

#include <memory>

#include "engines/engine.hpp"

namespace vkmr {

/// Runs `checker` on the same records as `engine`, and throws MismatchError if they reach different
/// results. Both build the whole tree, whatever the request says; only `engine` shows it to a sink.
std::unique_ptr<Engine> make_cross_checked_engine(std::unique_ptr<Engine> engine,
                                                  std::unique_ptr<Engine> checker);

}  // namespace vkmr
