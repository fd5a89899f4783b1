#pragma once

#include <memory>
#include <string>

#include "cli/delivery.hpp"
#include "cli/options.hpp"
#include "cli/tree_result.hpp"
#include "dataset/read_dataset.hpp"
#include "job/engine_pool.hpp"
#include "job/held_leaves.hpp"
#include "job/row_ledger.hpp"
#include "proof/held_tree.hpp"

namespace vkmr::cli {

/// How a folder's files are hashed, with that choice of engine.
FileHashing file_hashing(const EngineChoice& choice);

/// What a run leaves behind for proofs.
struct KeptForProofs {
  /// Only for typed rows. The caller makes it.
  std::optional<RowLedger> rows;
  /// Only of a tree that holds its leaves.
  std::optional<HeldTree> tree;
};

/// Turns inputs into trees as the options say.
class TreeRunner {
 public:
  /// Reads the state or tree to resume, if any.
  explicit TreeRunner(const Options& options);
  TreeRunner(const TreeRunner&) = delete;
  TreeRunner& operator=(const TreeRunner&) = delete;
  ~TreeRunner();

  /// What each input is appended to: usually nothing.
  [[nodiscard]] const SavedState& start() const { return start_; }

  Delivery& delivery() { return delivery_; }
  /// With those of a resumed tree.
  [[nodiscard]] const Options& options() const { return options_; }
  /// What --save-tree needs in the run's request, or null.
  LevelSink* tree_sink() { return tree_sink_; }
  /// For the scheme of start().
  std::shared_ptr<Engine> engine();

  /// Appends the dataset to start(), checks the result and shows --stats. It is left to the caller
  /// to save and print it. Safe from several threads.
  TreeResult run(const Dataset& dataset, const RunRequest& request) {
    return run(dataset, start_, request);
  }

  TreeResult run(const Dataset& dataset, const SavedState& start, const RunRequest& request,
                 KeptForProofs* kept = nullptr);

 private:
  RunFacts append(const Dataset& dataset, SavedState& state, const RunRequest& request,
                  RowLedger* rows);
  /// Sets the range of the result.
  void reduce(const HeldLeaves& leaves, const Spec& format, TreeResult& result,
              KeptForProofs* kept);

  Delivery delivery_;
  std::unique_ptr<SavedTree> resumed_tree_;
  Options options_;
  LevelSink* tree_sink_ = nullptr;
  SavedState start_;
  /// An engine opens once there is an input that can be read.
  std::unique_ptr<EnginePool> engines_;
};

}  // namespace vkmr::cli
