#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "formats/proof_writer.hpp"
#include "proof/prover.hpp"

namespace vkmr {

struct ProofOutput {
  /// Gets whole proofs, in order.
  std::function<void(std::string_view)> write;
  /// Gets the index of the first proof that looks like padding, if there is one.
  std::function<void(std::uint64_t)> on_padding;
};

/// Turns all of the proofs into text, on up to `threads` or else one for each processor.
/// The calls of `output` come from any of them, one at a time.
void write_proofs(ProofList& list, const CompactRange& tree, ProofWriter& writer,
                  std::optional<unsigned> threads, const ProofOutput& output);

}  // namespace vkmr
