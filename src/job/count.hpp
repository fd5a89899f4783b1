#pragma once

#include <functional>

#include "job/inputs.hpp"

namespace vkmr {

/// Counts the records of each input without hashing them, and publishes the counts in order.
Failure count_inputs(Inputs inputs, const Context& context,
                     const std::function<void(const Dataset&, std::uint64_t records)>& publish);

}  // namespace vkmr
