#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/output.hpp"

// The bytes of dm-verity and fs-verity.

namespace vkmr {

/// What is hashed before each block.
std::vector<std::uint8_t> block_prefix(const Spec& spec);

/// The bytes whose SHA-256 is a file's fs-verity digest.
std::vector<std::uint8_t> fsverity_descriptor(const Spec& spec, std::uint64_t file_size,
                                              const Digest& root);

/// The hash file of either scheme. It has the top level first, and the hashes of the data last.
/// dm-verity's begins with a superblock.
class VerityFile final : public Output {
 public:
  /// Refuses a file that holds anything but such a tree.
  VerityFile(std::string path, std::function<void()> before_waiting, Spec spec);

  /// Call this first. If the data's size is unknown, the levels wait in temporary files.
  void begin(std::optional<std::uint64_t> data_blocks);
  /// Adds whole blocks of hashes to a level. Level 0 has the hashes of the data.
  void append(std::size_t level, Bytes blocks);
  void end(std::uint64_t data_blocks, const Digest& root);

  void lock() override;
  [[nodiscard]] bool save(const SavedState& state, const std::function<void()>& next) override;

 private:
  [[nodiscard]] bool may_replace(Bytes start) const;
  void place_levels(std::uint64_t data_blocks);
  void write(std::uint64_t offset, Bytes bytes) const;

  Spec spec_;
  std::size_t block_size_;
  std::optional<os::Draft> draft_;
  /// Where the next block of each level goes, once that is known.
  std::optional<std::vector<std::uint64_t>> offsets_;
  std::vector<os::File> waiting_levels_;
};

}  // namespace vkmr
