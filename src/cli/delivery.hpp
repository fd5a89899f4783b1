#pragma once

#include <optional>
#include <string_view>

#include "cli/options.hpp"
#include "formats/saved_tree.hpp"
#include "formats/state_file.hpp"
#include "formats/tree_file.hpp"

namespace vkmr::cli {

/// Prints a run's result and does what --save-state and --save-tree ask for: all or nothing, so
/// that a run which failed can be repeated.
class Delivery {
 public:
  /// Waits for any other run that is saving to the same file. So it comes before states are loaded.
  explicit Delivery(const Options& options);

  /// What must be shown the run's nodes; null without --save-tree. `earlier` is the resumed tree,
  /// if any.
  LevelSink* begin_tree(const SavedTree* earlier, const Spec& format) {
    return tree_file_ ? &tree_file_->begin(earlier, format) : nullptr;
  }

  /// Throws if the state could not be saved. Output that is too long to hold back follows this.
  void rehearse(const SavedState& state);
  /// For an audit, whose state is good as far as it goes even if the run fails later.
  void save_progress(const SavedState& state) {
    if (file_) file_->save_progress(state);
  }

  /// With either option, it is the last thing that the process does.
  void deliver(const SavedState& state, std::string_view output);

 private:
  std::optional<StateFile> file_;
  std::optional<TreeFile> tree_file_;
};

}  // namespace vkmr::cli
