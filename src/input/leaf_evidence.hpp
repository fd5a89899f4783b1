#pragma once

#include <string_view>

#include "spec/spec.hpp"

namespace vkmr {

/// Bitcoin's tree hashes a record of 64 bytes just as it hashes two children. So the inner nodes of
/// one level, written as records, have the root of the whole tree. All leaves stand on one level,
/// so one record that cannot be a pair of hashes rules that out.
///
/// The evidence of several inputs is the greatest of theirs.
enum class LeafEvidence { none, may_be_nodes, true_leaves };

/// `head` has the first bytes after any header, and `is_cut` says whether the input has more.
LeafEvidence leaf_evidence_in(std::string_view head, bool is_cut, const Spec& spec);

}  // namespace vkmr
