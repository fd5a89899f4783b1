#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "dataset/pushed_bytes.hpp"
#include "dataset/read_input.hpp"
#include "job/run/states.hpp"
#include "job/run/tree_builder.hpp"
#include "proof/capture.hpp"

namespace vkmr {

/// A tree that takes records over many calls, and gives its root and proofs between them.
///
/// Small amounts are held back, so bad input may be thrown by a later call. Once records have been
/// lost in any way, every call throws that error again.
class GrowingTree {
 public:
  /// The engine and the spec must suit `start`. Only with `keeps_leaves` are there proofs.
  GrowingTree(std::shared_ptr<Engine> engine, const SavedState& start, const Spec& spec,
              bool keeps_leaves);

  // Call these three inside fail_tree_on_error().

  /// Bytes that the spec cuts into records. They go on from the last call's, until add() or read()
  /// ends that input.
  void write(Bytes bytes);
  /// Whole records, as for RecordSource.
  void add(Bytes bytes, std::span<const std::size_t> sizes);
  /// One whole input.
  void read(os::File file);

  // These take the written bytes as if they ended here, and yet more may follow.
  SavedState state();
  Digest root(const SavedState& state) const { return checked_root(state, engine_.get()); }
  InclusionProof prove(std::uint64_t index);
  ConsistencyProof prove_consistency(std::uint64_t old_size);

  /// Runs `action`. If that throws, records may be lost, so every later call throws the same.
  void fail_tree_on_error(const std::function<void()>& action);

  [[nodiscard]] ByteOrder order() const { return state_.order(); }

 private:
  RecordConsumer appending_to(SavedState& state);
  void end_written_input();
  void append_whole(Bytes bytes, std::span<const std::size_t> sizes);
  void append_held();
  /// The tree so far, if there can be proofs of it.
  CompactRange provable_tree();

  std::shared_ptr<Engine> engine_;
  Spec spec_;
  CompactRange start_;
  SavedState state_;
  std::unique_ptr<WholeTree> store_;
  /// Remembers tiles from one proof to the next, so it is renewed whenever the tree grows.
  NodeFinder nodes_;

  // At most one kind of input is held back at a time.
  std::optional<PushedBytes> written_;
  std::vector<std::uint8_t> held_bytes_;
  std::vector<std::size_t> held_sizes_;

  std::exception_ptr failure_;
};

}  // namespace vkmr
