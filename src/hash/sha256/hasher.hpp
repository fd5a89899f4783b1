#pragma once

#include <memory>

#include "hash/sha256/kernel.hpp"

namespace vkmr::sha256 {

const HashMethod& method(Construction construction);

/// The construction on one kernel alone. Throws DeviceError if that computes wrongly.
std::unique_ptr<Hasher> make_hasher(Construction construction, const Kernel& kernel);

/// The construction on SHA-256 as FIPS 180-4 describes it. It shares no code with the kernels.
const Hasher& plain_hasher(Construction construction);

}  // namespace vkmr::sha256
