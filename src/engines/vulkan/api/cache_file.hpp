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
  /// `scheme` gives the checksum. Drivers trust what they are handed, and may crash on damage.
  CacheFile(std::string name, const Scheme& scheme);

  /// Nothing if the user has no folder for caches.
  [[nodiscard]] std::optional<std::string> path() const;
  /// Empty unless the file is whole and was saved under this name.
  [[nodiscard]] std::vector<std::uint8_t> load() const;
  void save(std::vector<std::uint8_t> content) const;

 private:
  [[nodiscard]] Digest checksum(Bytes content) const;

  std::string name_;
  const Scheme& scheme_;
  std::optional<std::string> folder_;
};

}  // namespace vkmr::vulkan
