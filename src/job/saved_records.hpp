#pragma once

#include "formats/state.hpp"
#include "input/batch_source.hpp"

namespace vkmr {

/// Passes over the records of a state at the start of an input that has grown since it was saved.
///
/// The records of the state's last subtree are hashed again. That finds a last line or chunk which
/// has grown, and a file that was replaced. If they are many, it is done only for the first reason.
class SavedRecords {
 public:
  /// `state` must outlive this. With `checks_all`, all its records are hashed again.
  SavedRecords(const SavedState& state, unsigned threads, bool checks_all);

  /// Whether there are records, and none is hashed again.
  [[nodiscard]] bool only_counts() const {
    return !state_.range.subtrees().empty() && checked_.begin() == state_.range.end();
  }

  /// Takes from each part of the input in turn. Throws MismatchError if the records differ.
  void take_from(BatchSource& source);

  /// Throws InputError if the input has ended too soon.
  void finish() const;

 private:
  const SavedState& state_;
  unsigned threads_;
  /// Of the next record.
  std::uint64_t index_;
  /// From the first record that is hashed again.
  CompactRange checked_;
};

}  // namespace vkmr
