#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/mutex.hpp"
#include "os/file.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

/// Writes the kept levels to their places in a saved tree's file, in constant memory. Readers
/// ignore the new nodes until the file's head has the new size.
class TreeWriter final : public LevelSink {
 public:
  /// The file has the tiles of `size` leaves with that sum of fingerprints, and must outlive this.
  TreeWriter(std::string name, const os::File& file, std::uint64_t size, std::uint64_t leaf_sum);

  void on_level(NodeId first, std::span<const Digest> nodes) override;

  /// Leaves the file with exactly the tiles of `size` leaves, and returns the sum for its head. The
  /// caller adds the name to its errors.
  std::uint64_t finish(std::uint64_t size);

 private:
  void add_leaves(std::uint64_t first, std::span<const Digest> leaves) VKMR_REQUIRES(mutex_);
  void forget_leaves_from(std::uint64_t index) VKMR_REQUIRES(mutex_);
  void write_held() VKMR_REQUIRES(mutex_);
  void write_nodes(NodeId first, std::span<const Digest> nodes) VKMR_REQUIRES(mutex_);

  std::string name_;
  const os::File& file_;

  Mutex mutex_;
  std::uint64_t next_leaf_ VKMR_GUARDED_BY(mutex_);
  std::uint64_t leaf_sum_ VKMR_GUARDED_BY(mutex_);
  /// The last leaves, while they are too few to be worth a write.
  std::vector<Digest> held_ VKMR_GUARDED_BY(mutex_);
  /// Flushing has been started for the file up to this offset.
  std::uint64_t flushed_ VKMR_GUARDED_BY(mutex_);
};

/// Removes what lies in the file beyond the tree of `size` leaves, so that equal trees are equal
/// files.
void trim_tree_file(const os::File& file, std::uint64_t size);

}  // namespace vkmr
