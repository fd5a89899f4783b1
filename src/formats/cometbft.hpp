#pragma once

#include "formats/json.hpp"
#include "proof/claim.hpp"

namespace vkmr {

/// Reads CometBFT's proof with `aunts`, alone or within the reply to `tx`. Nothing for other JSON.
std::optional<Claim> read_cometbft_proof(const Json& value);

}  // namespace vkmr
