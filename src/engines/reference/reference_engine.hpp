#pragma once

#include <memory>
#include <optional>

#include "engines/engine.hpp"

namespace vkmr {

/// The plain, slow engine that the others are held to. It uses the scheme's plain hash, the
/// source's plain reading, and a tree of its own. One thread reads, and all hash.
std::unique_ptr<Engine> make_reference_engine(const Scheme& scheme,
                                              std::optional<unsigned> threads = std::nullopt);

}  // namespace vkmr
