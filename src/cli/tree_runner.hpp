#pragma once

#include <memory>
#include <string>

#include "cli/delivery.hpp"
#include "cli/options.hpp"
#include "cli/tree_result.hpp"
#include "dataset/read_dataset.hpp"
#include "job/engine_pool.hpp"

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

  /// Appends the dataset to start(), checks the result and shows --stats. It is left to the caller
  /// to save and print it. Safe from several threads.
  TreeResult run(const Dataset& dataset, const RunRequest& request) {
    return run(dataset, start_, request);
  }

  TreeResult run(const Dataset& dataset, const SavedState& start, const RunRequest& request);

 private:
  RunFacts append(const Dataset& dataset, SavedState& state, const RunRequest& request);

  const Options& options_;
  Delivery delivery_;
  SavedState start_;
  /// An engine opens once there is an input that can be read.
  std::unique_ptr<EnginePool> engines_;
};

}  // namespace vkmr::cli
