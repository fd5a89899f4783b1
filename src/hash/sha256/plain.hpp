#pragma once

#include <memory>

#include "hash/hasher.hpp"
#include "hash/sha256/construction.hpp"

namespace vkmr::sha256 {

/// The construction on SHA-256 as FIPS 180-4 describes it. It shares no code with the kernels.
const Hasher& plain_hasher(Construction construction);

/// SHA-256 itself, in the same way.
std::unique_ptr<LeafStream> start_plain_stream();

}  // namespace vkmr::sha256
