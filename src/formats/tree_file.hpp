#pragma once

#include <functional>
#include <optional>
#include <string>

#include "formats/output.hpp"
#include "formats/saved_tree.hpp"
#include "formats/tree_writer.hpp"

namespace vkmr {

/// The file in which a run will save its tree. Unless save() succeeds, it stays as it was.
class TreeFile final : public Output {
 public:
  /// Refuses a file that holds anything but a saved tree.
  TreeFile(std::string path, std::function<void()> before_waiting);
  ~TreeFile() override;

  /// Returns what takes a run's new nodes. `earlier` is the tree that they extend, or null; `spec`
  /// is used only then. An earlier tree in this very file is extended in place, and another is
  /// copied.
  LevelSink& begin(const SavedTree* earlier, const Spec& spec);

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
  /// The head from before the file was extended in place. Reset once the new head may be on disk.
  std::optional<TreeHead> old_head_;
  TreeHead head_;
};

}  // namespace vkmr
