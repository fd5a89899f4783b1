#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/pushed_bytes.hpp"
#include "dataset/read_input.hpp"
#include "formats/saved_tree.hpp"
#include "input/rows/csv_reader.hpp"
#include "job/run/states.hpp"
#include "job/run/tree_builder.hpp"
#include "proof/capture.hpp"

namespace vkmr {

/// What a tree begins with. The functions throw InputError.
struct TreeStart {
  static TreeStart empty(const GivenSpec& given, std::uint64_t first_index = 0);
  static TreeStart resumed(SavedState state, GivenSpec given);
  static TreeStart opened(const std::string& path, const GivenSpec& given = {});

  SavedState state;
  /// That of further inputs.
  Spec spec;
  /// If not null, it has the state's leaves.
  std::shared_ptr<const SavedTree> saved;
};

/// A tree that takes records over many calls, and gives its root and proofs between them.
///
/// Small amounts are held back, so bad input may be thrown by a later call. Once records have been
/// lost in any way, every call throws that error again.
class GrowingTree {
 public:
  /// The engine must suit the start. Only with `keeps_leaves` are there proofs.
  GrowingTree(TreeBuilder::EngineGetter engine, TreeStart start, bool keeps_leaves);

  // Call these three inside fail_tree_on_error().

  /// Bytes that the spec cuts into records. They go on from the last call's, until another way of
  /// appending ends that input.
  void write(Bytes bytes);
  /// Whole records, as for RecordSource. With types, each is a row with commas between its cells.
  void add(Bytes bytes, std::span<const std::size_t> sizes);
  /// One whole input. `most_threads` is for unpacking it.
  void read(os::File file, std::optional<unsigned> most_threads);

  /// A bad row is thrown at once, and does the tree no harm.
  void add_row(Cells cells);

  // These take the written bytes as if they ended here, and yet more may follow.
  std::uint64_t size() { return results().state.range.end(); }
  /// In the order in which users write it.
  Digest root();
  const SavedState& state();
  /// A line of JSON.
  std::string prove(std::uint64_t index);
  std::string prove_consistency(std::uint64_t old_size);
  /// Replaces the file with a saved tree, whole or not at all. If this tree was last opened from
  /// that file or saved to it, nothing else may have changed it since.
  void save(const std::string& path);

  /// About how many bytes the next of those calls has to hash.
  [[nodiscard]] std::uint64_t pending_bytes() const;
  [[nodiscard]] const Spec& spec() const { return spec_; }

  /// Runs `action`. If that throws, records may be lost, so every later call throws the same.
  void fail_tree_on_error(const std::function<void()>& action);
  /// For a caller that has lost records itself.
  void fail_tree();

 private:
  /// The tree as if its input ended here. It is kept until the tree grows.
  struct Results {
    SavedState state;
    /// Remembers tiles from one proof to the next.
    NodeFinder nodes;
    /// For a tree that holds all its leaves, once they are asked for.
    std::optional<Digest> root;
    std::unique_ptr<HeldTree> held;
  };

  void begin_appending();
  Results& results();
  Results& results_with_leaves();
  InclusionProof path_of(std::uint64_t index);

  RecordConsumer appending_to(SavedState& state);
  void read_into(SavedState& state, ByteInput input, const Spec& spec);
  void read_sheet_into(SavedState& state);
  void end_written_input();
  CsvReader& reader_of_next_row();
  void take_row(const Row& row);
  void add_encoded(Bytes bytes, std::span<const std::size_t> sizes);
  void append_whole(Bytes bytes, std::span<const std::size_t> sizes);
  void append_held();
  [[nodiscard]] std::uint64_t next_index() const { return state_.range.end() + held_sizes_.size(); }

  TreeBuilder::EngineGetter engine_;
  Spec spec_;
  CompactRange start_;
  std::shared_ptr<const SavedTree> saved_;
  SavedState state_;
  std::optional<Results> results_;
  /// The file that this tree was last opened from or saved to, and what it had then.
  std::optional<std::pair<std::string, CompactRange>> last_file_;

  bool keeps_leaves_;
  // A tree has at most one of these two.
  std::unique_ptr<WholeTree> store_;
  std::unique_ptr<HeldLeaves> all_leaves_;
  /// The typed rows after the start, for their proofs.
  std::vector<Cells> rows_;
  std::unique_ptr<CsvReader> row_reader_;

  // At most one kind of input is held back at a time.
  std::optional<PushedBytes> written_;
  std::vector<std::uint8_t> held_bytes_;
  std::vector<std::size_t> held_sizes_;
  /// Typed rows that must be read as a whole: those that were written, or the added rows of a
  /// scheme that sorts them before it numbers them.
  std::string sheet_;
  bool sheet_has_added_rows_ = false;

  std::exception_ptr failure_;
};

}  // namespace vkmr
