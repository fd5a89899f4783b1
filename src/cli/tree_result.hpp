#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "formats/state.hpp"
#include "input/leaf_evidence.hpp"
#include "spec/row_types.hpp"

namespace vkmr::cli {

/// How one input became a tree.
struct RunFacts {
  std::vector<std::string> files;
  std::uint64_t bytes = 0;
  RunReport report;
  LeafEvidence leaves = LeafEvidence::none;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  /// Only for typed rows: the columns, and the total of each that has integers.
  std::vector<ColumnType> columns;
  std::vector<std::optional<std::string>> totals;
};

struct TreeResult {
  SavedState state;
  /// Nothing for a shard.
  std::optional<Digest> root;
  /// Nothing for merged states.
  std::optional<RunFacts> run;
  /// Of a tree that held its leaves, whose range has only its root.
  std::optional<std::uint64_t> held_records;
  LeafEvidence leaves = LeafEvidence::none;

  [[nodiscard]] std::uint64_t records() const {
    return held_records.value_or(state.range.end() - state.range.begin());
  }
};

/// Sets the root, unless the result is a shard, and holds it to --expect. `engine` may be null.
void conclude(TreeResult& result, const Options& options, const Engine* engine);

/// What to say if a shorter list of records has, or may have, the same root.
std::optional<std::string> repeated_tail_warning(const TreeResult& result);

/// One line.
std::string result_json(const TreeResult& result);

/// For --stats.
std::string result_stats(const TreeResult& result, const RunFacts& run);

}  // namespace vkmr::cli
