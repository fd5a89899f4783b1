#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "cli/options.hpp"
#include "cli/tree_runner.hpp"
#include "dataset/read_dataset.hpp"
#include "diff/data_side.hpp"
#include "diff/leaf_queue.hpp"
#include "formats/saved_tree.hpp"

namespace vkmr::cli {

/// OLD or FILE of --diff: a saved tree or data.
class DiffSide {
 public:
  /// Looks at the start of the input, to see which it is.
  explicit DiffSide(std::vector<std::string> names);

  /// Null for data.
  [[nodiscard]] const SavedTree* tree() const { return tree_.get(); }
  [[nodiscard]] std::string name() const { return display_name(dataset_); }

  /// A LeafFeed. Only one side at a time can show its progress.
  void feed(TreeRunner& runner, bool shows_progress, LeafQueue& queue);

  /// Reads the records of the ranges again, if that can be done, and returns whether. Each is a
  /// line of text for people. `sum` is that of the Alignment.
  bool read_texts(const Options& options, const DataSide::NextRange& next_range, std::uint64_t sum,
                  const std::function<void(std::string_view)>& take);

 private:
  [[nodiscard]] bool can_read_again() const;

  Dataset dataset_;
  std::unique_ptr<SavedTree> tree_;
  std::optional<DataSide> data_;
  /// Where standard input began, if it is a file.
  std::optional<std::uint64_t> input_position_;
};

}  // namespace vkmr::cli
