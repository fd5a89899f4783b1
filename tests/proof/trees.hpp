#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "proof/claim.hpp"
#include "proof/prover.hpp"
#include "proof/verifier.hpp"
#include "support/oracle.hpp"

namespace vkmr::test {

using Digests = std::vector<Digest>;
using Indexes = std::vector<std::uint64_t>;

/// The leaves of the records "0", "1" and so on.
Digests numbered_leaves(SchemeId scheme, std::size_t count);
/// One leaf for each letter.
Digests lettered_leaves(SchemeId scheme, std::string_view letters);

/// The range of the first `count` leaves.
CompactRange range_of(SchemeId scheme, const Digests& leaves, std::size_t count = 0);

/// Extends `start` to all the leaves as an engine would: in pieces of `piece` leaves that are
/// hashed apart, last first, and merged. With `sparse` the sink sees, as from a GPU, only those
/// pairs of a piece that it watches.
CompactRange build(CompactRange start, const Digests& leaves, LevelSink& sink,
                   std::size_t piece = 5, bool sparse = false);

std::vector<InclusionProof> proofs_from(Capture& prover, const CompactRange& tree);
std::vector<InclusionProof> prove(SchemeId scheme, const Digests& leaves, const Indexes& indexes);
ConsistencyProof prove_consistency(const Digests& leaves, std::uint64_t old_size);
InclusionClaim claim_of(const InclusionProof& proof);

/// "ok", or the exit code and message of the Error that `action` throws: "1 wrong root: ...".
std::string outcome(const std::function<void()>& action);
std::string verdict(const Claim& claim, const Trusted& trusted);
/// For all the proofs in a text.
std::string verdict_on_text(std::string_view text, const Trusted& trusted);

/// With the first `old_part` replaced. Throws if there is none.
std::string replaced(std::string text, std::string_view old_part, std::string_view new_part);
/// As Windows might save it: a BOM, CRLF, and blank lines around it.
std::string as_saved_on_windows(std::string_view text);

using ::testing::HasSubstr;
using ::testing::StartsWith;

}  // namespace vkmr::test
