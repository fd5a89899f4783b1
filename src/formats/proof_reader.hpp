#pragma once

#include <cstdint>
#include <functional>

#include "input/bytes/byte_source.hpp"
#include "proof/claim.hpp"

namespace vkmr {

/// Recognises and parses the proofs in a stream, holding one at a time. `take` gets each with the
/// line on which it begins. Throws InputError for what it cannot parse. All errors, even those of
/// `take`, name that line.
void read_proofs(ByteSource& source,
                 const std::function<void(const Claim&, std::uint64_t line)>& take);

}  // namespace vkmr
