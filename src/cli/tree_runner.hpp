#pragma once

#include <memory>
#include <string>

#include "cli/delivery.hpp"
#include "cli/options.hpp"
#include "cli/tree_result.hpp"

namespace vkmr::cli {

/// Turns inputs into trees as the options say.
class TreeRunner {
 public:
  /// Reads the state to resume, if any.
  explicit TreeRunner(const Options& options);
  TreeRunner(const TreeRunner&) = delete;
  TreeRunner& operator=(const TreeRunner&) = delete;
  ~TreeRunner();

  /// What each input is appended to: usually nothing.
  [[nodiscard]] const SavedState& start() const { return start_; }

  Delivery& delivery() { return delivery_; }

  /// Hashes a file, or standard input for "-", checks the result and shows --stats. It is left to
  /// the caller to save and print it. Safe from several threads.
  TreeResult run(const std::string& file, const RunRequest& request);

 private:
  Engine& engine();

  const Options& options_;
  Delivery delivery_;
  SavedState start_;
  Mutex opening_;
  /// Opened once there is an input that can be read.
  std::unique_ptr<Engine> engine_ VKMR_GUARDED_BY(opening_);
};

}  // namespace vkmr::cli
