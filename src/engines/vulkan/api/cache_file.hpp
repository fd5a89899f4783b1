#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tree/scheme.hpp"

namespace vkmr::vulkan {

/// What was learnt about a device, such as its pipelines, kept between runs. Nothing here ever
/// fails: a cache that is missing, damaged or unwritable only costs time.
class CacheFile {
 public:
  /// The file has a checksum, made with the scheme's hash, since drivers may crash on damaged data.
  CacheFile(std::string name, const Scheme& scheme);

  /// Returns nothing if the user has no folder for caches.
  [[nodiscard]] std::optional<std::string> path() const;
  /// The result is empty unless the file is whole and was saved under this name.
  [[nodiscard]] std::vector<std::uint8_t> load() const;
  void save(std::vector<std::uint8_t> content) const;

 private:
  [[nodiscard]] Digest checksum(Bytes content) const;

  std::string name_;
  const Scheme& scheme_;
  std::optional<std::string> folder_;
};

}  // namespace vkmr::vulkan
