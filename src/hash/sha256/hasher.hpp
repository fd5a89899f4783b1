#pragma once

#include <memory>

#include "hash/sha256/construction.hpp"
#include "hash/sha256/kernel.hpp"

namespace vkmr::sha256 {

const HashMethod& method(Construction construction);

/// The construction on one kernel alone. Throws DeviceError if that computes wrongly.
std::unique_ptr<Hasher> make_hasher(Construction construction, const Kernel& kernel);

}  // namespace vkmr::sha256
