#pragma once

#include "engines/engine.hpp"
#include "formats/verity_file.hpp"
#include "input/bytes/byte_input.hpp"

namespace vkmr {

struct VerityTree {
  /// dm-verity's root hash, or fs-verity's digest.
  Digest root{};
  std::uint64_t blocks = 0;
  RunReport report;
};

/// Reads all of `input`. The engine hashes its blocks, and then the blocks of those hashes, until
/// one hash is left. `hash_file` may be null.
VerityTree build_verity_tree(ByteInput& input, const Spec& spec, Engine& engine,
                             VerityFile* hash_file);

}  // namespace vkmr
