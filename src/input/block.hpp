#pragma once

#include <array>
#include <optional>
#include <vector>

#include "hash/digest.hpp"
#include "input/transaction.hpp"

namespace vkmr {

using BlockHeader = std::array<std::uint8_t, 80>;

/// Throws InputError unless there are exactly 80 bytes.
BlockHeader block_header_from(Bytes bytes);

Digest root_in(const BlockHeader& header);

/// Whether the bytes begin as a block does: with a header, a count and a coinbase.
bool starts_as_block(Bytes bytes);

/// Whether a header is followed by the coinbase of another chain, as in merged mining.
bool has_auxpow(Bytes bytes);

/// A parsed Bitcoin block. Its transactions point into the bytes that were parsed.
struct Block {
  BlockHeader header;
  /// They lie one after another, and there is at least one.
  std::vector<Transaction> transactions;
};

/// Throws InputError unless the bytes are exactly one block.
Block parse_block(Bytes bytes);

/// The hash with which a coinbase commits to its block's witnesses (BIP 141), if it has one.
std::optional<Digest> witness_commitment(const Transaction& coinbase);

/// The value that is hashed with the root of the witness tree. Nothing unless the coinbase's
/// witness is one item of 32 bytes.
std::optional<Digest> witness_nonce(const Transaction& coinbase);

}  // namespace vkmr
