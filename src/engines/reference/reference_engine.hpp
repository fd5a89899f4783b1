#pragma once

#include <memory>

#include "engines/engine.hpp"

namespace vkmr {

/// The plain, slow engine that the others are held to. It uses the scheme's plain hash, the
/// source's plain reading, and a tree of its own.
std::unique_ptr<Engine> make_reference_engine(const Scheme& scheme);

}  // namespace vkmr
