#pragma once

#include "job/data_run.hpp"

namespace vkmr {

/// For an Ethereum tree that has not got `root`: tries the other schemes, orders and encodings,
/// and returns a hint with those that give it. The result is empty if there is nothing to say.
std::string options_with_root(const Digest& root, const Dataset& dataset, const HashedData& hashed,
                              const Context& context);

}  // namespace vkmr
