#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "input/bytes/byte_input.hpp"

namespace vkmr {

/// A regular file, or the end of one, among others.
struct FilePart {
  std::string name;
  os::FileVersion version;
  /// How many bytes at its start are left out.
  std::uint64_t skipped = 0;
  /// A byte that follows those of the file.
  std::optional<std::uint8_t> added;

  /// Nothing unless it is a regular file that states its true size.
  static std::optional<FilePart> of(const std::string& name);

  [[nodiscard]] std::uint64_t size() const { return version.size - skipped + (added ? 1 : 0); }
  /// `offset` counts from the start of the file. Throws InputError if the file has changed.
  void read_at(std::uint64_t offset, MutableBytes into) const;
};

/// The bytes of the parts, one after another. They are read at any offset, and opened for each
/// read, so there may be any number.
std::unique_ptr<Storage> joined_storage(std::vector<FilePart> parts);

/// Joins inputs of any kind, which are read in order. It calls `open` for each when its turn
/// comes. `names` must outlive the result.
std::unique_ptr<ByteSource> joined_source(std::span<const std::string> names,
                                          std::function<ByteInput(const std::string&)> open);

}  // namespace vkmr
