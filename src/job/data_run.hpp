#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job/inputs.hpp"
#include "job/outputs.hpp"
#include "job/trust.hpp"

// From named data to a tree, for the operations that hash data: root, check and prove.

namespace vkmr {

/// A tree, and how one dataset became it.
struct HashedData {
  BuiltTree tree;
  std::vector<std::string> files;
  Reading reading;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  /// Only for typed rows.
  std::optional<RowTotals> totals;
};

/// Appends the dataset to `start`. Unless the request brings its own ledger for typed rows, this
/// warns of repeated ones. Errors name the dataset.
HashedData hash_dataset(const Dataset& dataset, const SavedState& start, BuildRequest request,
                        const Context& context, VerityFile* verity_file = nullptr);

struct Resume {
  /// A state or a saved tree.
  std::string path;
  /// Whether the input starts with the saved records.
  bool skips_saved = false;
};

struct DataRequest {
  Inputs inputs;
  std::optional<Resume> resume;
  /// If set, the input is a shard that begins at this record.
  std::optional<std::uint64_t> first_index;
  OutputPaths outputs;
  std::optional<TrustedRoot> expected;
  /// If set, what is expected is only the tree of that many first records.
  std::optional<std::uint64_t> prefix_size;
};

/// Settles a request's spec, starting state and outputs, and then hashes its inputs.
class DataRun {
 public:
  /// Throws InputError for all that can be refused before any data is read.
  DataRun(DataRequest request, const Context& context);

  /// With the options that the expected root has brought.
  [[nodiscard]] const Inputs& inputs() const { return request_.inputs; }
  [[nodiscard]] const std::vector<Dataset>& datasets() const { return datasets_; }
  /// What each dataset is appended to, which is usually nothing.
  [[nodiscard]] const SavedState& start() const { return start_; }
  OutputTransaction& outputs() { return outputs_; }

  /// Hashes a dataset and holds it to the expected root. A request without a sink feeds the tree
  /// that is to be saved. Safe from several threads.
  [[nodiscard]] HashedData hash(const Dataset& dataset, BuildRequest request,
                                const Context& context) const;

 private:
  /// Returns the spec by which the inputs are read.
  Spec resume(const Resume& from, const Context& context);

  DataRequest request_;
  OutputTransaction outputs_;
  std::unique_ptr<SavedTree> resumed_tree_;
  SavedState start_ = SavedState::empty({});
  std::vector<Dataset> datasets_;
  LevelSink* saved_tree_sink_ = nullptr;
  VerityFile* verity_file_ = outputs_.verity_file();
};

/// The tree of one file or folder, for a caller that prints nothing. `-` is a name like any other.
BuiltTree hash_path(const std::string& path, DataRequest request, const Context& context);

}  // namespace vkmr
