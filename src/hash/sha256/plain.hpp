#pragma once

#include "hash/hasher.hpp"
#include "hash/sha256/construction.hpp"

namespace vkmr::sha256 {

/// The construction on SHA-256 as FIPS 180-4 describes it. It shares no code with the kernels.
const Hasher& plain_hasher(Construction construction);

}  // namespace vkmr::sha256
