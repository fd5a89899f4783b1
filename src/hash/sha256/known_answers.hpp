#pragma once

#include "hash/sha256/kernel.hpp"

// Each check takes microseconds, and throws DeviceError if the kernel computes wrongly.
namespace vkmr::sha256 {

/// Checks the construction's leaves and pairs, and the streams, in every lane.
void check_batch_functions(const Kernel& kernel, Construction construction);

void check_stream_function(const Kernel& kernel);

}  // namespace vkmr::sha256
