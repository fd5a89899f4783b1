#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "input/bytes/byte_input.hpp"

namespace vkmr {

/// The bytes of the files, one after another. They are read at any offset, and opened for each
/// read, so there may be any number. Null unless all are regular files that state their true size.
std::unique_ptr<Storage> joined_storage(std::span<const std::string> names);

/// Joins inputs of any kind, which are read in order. It calls `open` for each when its turn
/// comes. `names` must outlive the result.
std::unique_ptr<ByteSource> joined_source(std::span<const std::string> names,
                                          std::function<ByteInput(const std::string&)> open);

}  // namespace vkmr
