#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "formats/state.hpp"
#include "spec/spec.hpp"

namespace vkmr {

// Which records may go into which tree.

/// What a state says of its leaves, besides their scheme.
enum class LeafKind { of_block, of_witness_tree };

/// Of the state and the new records, only one has leaves of that kind.
class ResumeError : public InputError {
 public:
  ResumeError(LeafKind differing, bool of_state);

  LeafKind leaves;
  bool is_in_state;
};

/// Of two states, only one has leaves of that kind.
class MergeError : public InputError {
 public:
  MergeError(LeafKind differing, std::string both_names, std::string_view cause)
      : InputError("{}", cause), leaves(differing), names(std::move(both_names)) {}

  LeafKind leaves;
  /// "a and b".
  std::string names;
};

/// Throws InputError if the tree holds all its leaves, and so has no state to save or to go on
/// from.
void require_streaming(const Scheme& scheme, const Spec& spec);

/// Throws InputError for text that is to be hashed as if it were an encoded row.
void refuse_untyped_rows(const Scheme& scheme, const Spec& spec);

/// An empty tree, or an empty shard. A null scheme stands for the default.
SavedState new_state(const Scheme* scheme, const Spec& spec, std::uint64_t first_index = 0);

/// Throws unless such records may be appended to the state. A null scheme stands for the state's.
void check_resumable(const SavedState& state, const Scheme* scheme, const Spec& spec);

struct NamedState {
  std::string name;
  SavedState state;
};

/// Joins one or more states, given in any order. Throws InputError, naming the two at fault, for a
/// gap, an overlap, or a difference in kind of tree. The result need not begin at 0.
SavedState merge_states(std::vector<NamedState> states);

}  // namespace vkmr
