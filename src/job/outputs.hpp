#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/state_file.hpp"
#include "formats/tree_file.hpp"
#include "formats/verity_file.hpp"
#include "job/context.hpp"

namespace vkmr {

struct OutputPaths {
  std::optional<std::string> state;
  std::optional<std::string> tree;
  /// One of those, which is also resumed. If it is absent, an empty file takes its place at once,
  /// so that other runs wait for this one.
  std::optional<std::string> created;

  [[nodiscard]] std::vector<std::string> all() const;
};

/// Saves a run's outputs and publishes its result: all of that or none of it, so that a run which
/// failed can be repeated.
class OutputTransaction {
 public:
  /// Waits for any other run that is saving to the same files. So make it before loading a state.
  /// If `spec` is of a verity tree, the tree is saved as that scheme's own hash file.
  OutputTransaction(const OutputPaths& paths, Events& events, const Spec& spec = {});
  OutputTransaction(const OutputTransaction&) = delete;
  OutputTransaction& operator=(const OutputTransaction&) = delete;
  ~OutputTransaction();

  /// Whether the file that may be created has nothing to resume.
  [[nodiscard]] bool has_created() const {
    return created_ && os::size_of_separate_file(*created_) == 0U;
  }

  /// Throws if the state could not be saved. Call this before a long run, and before streaming
  /// proofs, which cannot be taken back if the save fails.
  void check_writable(const SavedState& state);

  /// Returns what must be shown the run's nodes, or null. `earlier` is the resumed tree, if any.
  LevelSink* begin(const SavedTree* earlier, const Spec& spec) {
    return tree_ ? &tree_->begin(earlier, spec) : nullptr;
  }

  /// What must be shown the files of the run's one folder, or null. Call it after begin().
  FileSink* begin_manifest() { return tree_ ? tree_->begin_manifest() : nullptr; }

  /// Null unless one is to be saved.
  VerityFile* verity_file() { return verity_ ? &*verity_ : nullptr; }

  /// For an audit, whose state is good as far as it goes even if the run fails later.
  void save_progress(const SavedState& state) { state_.value().save_progress(state); }

  /// `publish` may be empty. If there are files to save, signals are ignored from here on, so this
  /// must be the last thing that the process does.
  void commit(const SavedState& state, const std::function<void()>& publish);

 private:
  template <class File>
  void open(std::optional<File>& file, const std::string& path, std::string_view noun);

  Events& events_;
  /// Where the path that may be created leads.
  std::optional<std::string> created_;
  std::optional<StateFile> state_;
  std::optional<TreeFile> tree_;
  std::optional<VerityFile> verity_;
  std::vector<Output*> outputs_;
};

}  // namespace vkmr
