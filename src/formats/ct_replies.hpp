#pragma once

#include "formats/json.hpp"
#include "proof/claim.hpp"

namespace vkmr {

/// Reads a reply to RFC 6962's get-proof-by-hash or get-sth-consistency. Nothing for other JSON.
std::optional<Claim> read_ct_reply(const Json& value);

}  // namespace vkmr
