#pragma once

#include <functional>
#include <optional>
#include <string>
#include "formats/saved_tree.hpp"
#include "formats/state.hpp"
#include "formats/tree_layout.hpp"
#include "formats/tree_writer.hpp"
#include "os/file.hpp"
#include "os/replace.hpp"
#include "spec/spec.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

/// The file in which a run will save its tree. While this lives, other runs that would save there
/// wait, so make it before opening a tree that may be the same file. Unless save() succeeds, the
/// file stays as it was. Errors name the file.
class TreeFile {
 public:
  /// Refuses a file that holds anything but a saved tree.
  TreeFile(std::string path, std::function<void()> before_waiting);
  TreeFile(const TreeFile&) = delete;
  TreeFile& operator=(const TreeFile&) = delete;
  ~TreeFile();

  /// Returns what takes a run's new nodes. `earlier` may be null; its format then gives way to
  /// `format`. If it is this very file, it is extended in place, and else it is copied.
  LevelSink& begin(const SavedTree* earlier, const Spec& format);

  /// Puts the tiles on disk. It may take long, and changes nothing that a reader sees.
  void prepare(const SavedState& state);

  /// A file that did not exist at first cannot be locked then. Call this again before saving.
  void lock();

  /// Makes the prepared tree the file's, and then runs `announce`. If that throws, the old one
  /// comes back.
  void save(const std::function<void()>& announce);

 private:
  [[nodiscard]] const os::File& file() const { return draft_ ? draft_->file() : *in_place_; }
  void commit(const TreeHead& head) const;

  std::string path_;
  std::string target_;
  std::function<void()> before_waiting_;
  std::optional<os::WriterLock> lock_;

  // One of these two is written to.
  std::optional<os::Draft> draft_;
  std::optional<os::File> in_place_;

  std::optional<TreeWriter> writer_;
  /// What the file said before it was extended in place. Nothing once it may say more.
  std::optional<TreeHead> old_head_;
  TreeHead head_;
};

}  // namespace vkmr
