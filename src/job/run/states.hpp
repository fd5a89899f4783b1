#pragma once

#include <string>
#include <vector>

#include "engines/engine.hpp"
#include "formats/state.hpp"
#include "spec/given_spec.hpp"

// Which records may go into which tree.

namespace vkmr {

/// Throws InputError if the tree holds all its leaves, and so has no state to save or resume.
void require_streaming(const Spec& spec);

/// An empty tree, or an empty shard. Throws InputError unless the spec can make records.
SavedState new_state(const Spec& spec, std::uint64_t first_index = 0);

/// Returns the spec by which to read further records for the state. The state takes that spec over
/// if it has no records, or does not know its own. Throws InputError if the two do not fit.
Spec continue_state(SavedState& state, const GivenSpec& given);

/// Throws InputError if more records after the state would not be the chunks of any file.
void refuse_short_chunk(const SavedState& state);

/// Throws InputError if the state is of a block, or part of one, that repeats transactions.
void refuse_repeated_transactions(const SavedState& state);

/// Throws InputError unless the state begins at record 0.
void refuse_shard(const SavedState& state);

/// The root, after those two refusals. `engine`, unless it is null, folds the subtrees into it.
Digest checked_root(const SavedState& state, const Engine* engine = nullptr);

struct NamedState {
  std::string name;
  SavedState state;
};

/// Joins one or more states, given in any order. Throws InputError, naming the two at fault, for a
/// gap, an overlap, or a difference in their options. The result need not begin at 0.
SavedState merge_states(std::vector<NamedState> states);

}  // namespace vkmr
