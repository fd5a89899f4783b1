#pragma once

#include <functional>
#include <string_view>

#include "formats/proof_formats.hpp"
#include "job/context.hpp"
#include "job/tree.hpp"

namespace vkmr {

/// Turns the proofs of the selected records into text, on several threads. `print` gets whole
/// proofs in order, one call at a time. Throws InputError before the first if one cannot be had.
void write_proofs(Selection& selection, const Tree& tree, ProofWriter& writer,
                  const Context& context, const std::function<void(std::string_view)>& print);

}  // namespace vkmr
