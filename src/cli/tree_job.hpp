#pragma once

#include <memory>
#include <string>

#include "cli/delivery.hpp"
#include "cli/options.hpp"
#include "cli/tree_result.hpp"

namespace vkmr::cli {

/// Turns inputs into trees as the options say.
class TreeJob {
 public:
  /// Reads the state to resume, if any.
  explicit TreeJob(const Options& options);
  TreeJob(const TreeJob&) = delete;
  TreeJob& operator=(const TreeJob&) = delete;
  ~TreeJob();

  /// What each input is appended to: usually nothing.
  [[nodiscard]] const SavedState& start() const { return start_; }

  Delivery& delivery() { return delivery_; }

  /// Hashes a file, or standard input for "-", checks the result and shows --stats. It is left to
  /// the caller to save and print it. `observer` may be null.
  TreeResult run(const std::string& file, TreeObserver* observer);

 private:
  Engine& engine();
  void replace_coinbase(Input& input, CompactRange& tree, TreeObserver* observer) const;

  const Options& options_;
  Delivery delivery_;
  SavedState start_;
  /// Opened once there is an input that can be read.
  std::unique_ptr<Engine> engine_;
};

}  // namespace vkmr::cli
