#pragma once

#include <string_view>

#include "engines/engine.hpp"
#include "formats/state.hpp"
#include "input/leaf_evidence.hpp"

namespace vkmr {

/// Appends all of the source's records. After a throw, `state` is of no use.
RunReport append_records(Engine& engine, BatchSource& source, SavedState& state,
                         const RunRequest& request);

/// Throws InputError if the state is of a block, or part of one, that repeats transactions.
void refuse_repeated_transactions(const SavedState& state);

/// Throws InputError unless the state begins at record 0.
void refuse_shard(const SavedState& state);

/// The root, after both refusals. `engine`, unless it is null, folds the subtrees into it.
Digest checked_root(const SavedState& state, const Engine* engine);

/// For a tree whose root has matched, where the user has stated neither its scheme nor its size.
/// Throws MismatchError if other data could have been given this root without breaking the hash.
void refuse_ambiguous_root(const CompactRange& tree, LeafEvidence leaves);

/// Throws InputError if a line with only the root and a name would also pass a shorter file.
void refuse_line_without_size(const CompactRange& tree);

/// Throws MismatchError unless `root` is what `expected` says in the state's byte order.
void expect_root(const Digest& root, std::string_view expected, const SavedState& state);

}  // namespace vkmr
