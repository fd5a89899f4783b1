#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/mutex.hpp"
#include "formats/manifest.hpp"
#include "formats/output.hpp"
#include "formats/saved_tree.hpp"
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

  /// Leaves the file with exactly the tiles of `size` leaves and any manifest, and returns the sum
  /// for its head. The caller adds the name to its errors.
  std::uint64_t finish(std::uint64_t size, std::uint64_t manifest_size = 0);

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

/// Removes what lies beyond the tree of `size` leaves, so that equal trees are equal files.
void trim_tree_file(const os::File& file, std::uint64_t size, std::uint64_t manifest_size = 0);

/// The file in which a run will save its tree. Unless save() succeeds, it stays as it was.
class TreeFile final : public Output {
 public:
  /// Refuses a file that holds anything but a saved tree.
  TreeFile(std::string path, std::function<void()> before_waiting);
  ~TreeFile() override;

  /// Returns what takes a run's new nodes. `earlier` is the tree that they extend, or null; `spec`
  /// is used only then. An earlier tree in this very file is extended in place unless it has a
  /// manifest, and any other is copied. So is one that was opened before this took its lock.
  LevelSink& begin(const SavedTree* earlier, const Spec& spec, bool was_opened_earlier = false);

  /// Call this after begin() if the run will read all the files of the tree's one folder. Returns
  /// what must be shown them, or null if the tree is extended in place and so gets no manifest.
  FileSink* begin_manifest();

  /// Puts the tiles on disk.
  void prepare(const SavedState& state) override;
  void lock() override;
  [[nodiscard]] bool save(const SavedState& state, const std::function<void()>& next) override;

 private:
  [[nodiscard]] const os::File& file() const { return draft_ ? draft_->file() : *in_place_; }
  void commit(const TreeHead& head) const;

  // One of these two is written to.
  std::optional<os::Draft> draft_;
  std::optional<os::File> in_place_;

  std::optional<TreeWriter> writer_;
  std::optional<ManifestWriter> manifest_;
  /// The head from before the file was extended in place. Reset once the new head may be on disk.
  std::optional<TreeHead> old_head_;
  TreeHead head_;
};

}  // namespace vkmr
