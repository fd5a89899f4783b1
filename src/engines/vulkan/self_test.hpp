#pragma once

#include "engines/engine.hpp"

namespace vkmr::vulkan {

/// Whether the engine finds the tree that its scheme, whose kernels have passed their own known
/// answers, finds for a small input. It has lines of every length up to three blocks, CRLF, blank
/// lines and a pair of equal records, and goes through both kinds of reduction pass.
bool passes_self_test(Engine& engine);

}  // namespace vkmr::vulkan
