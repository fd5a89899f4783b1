#pragma once

#include <functional>
#include <memory>

#include "engines/engine.hpp"

namespace vkmr {

using EngineOpener = std::function<std::unique_ptr<Engine>()>;

/// Runs `checker` on the same records as another engine, and throws MismatchError if they reach
/// different results. Both build the whole tree, whatever the request says; only the checked engine
/// shows it to a sink. `open` makes that engine in the first run, while the checker is at work.
std::unique_ptr<Engine> make_cross_checked_engine(EngineOpener open,
                                                  std::unique_ptr<Engine> checker);

}  // namespace vkmr
