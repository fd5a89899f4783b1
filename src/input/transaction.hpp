#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace vkmr {

/// Twice what fits a Bitcoin block.
inline constexpr std::size_t kMaxTransactionSize = 8 * kMiB;

/// An output is an amount and a script.
inline constexpr std::size_t kAmountSize = 8;

/// The bytes are not laid out as Bitcoin's are. They may be damaged, or another coin's.
class LayoutError : public InputError {
 public:
  explicit LayoutError(std::string_view cause) : InputError("{}", cause) {
    set_hint(
        "for another coin, or for getblock's JSON, give the txids with --input txid; in place of a "
        "node's blk file, use `bitcoin-cli getblock HASH 0`");
  }
};

/// Parts of a transaction's bytes.
struct Transaction {
  Bytes whole;
  /// Both of these begin with a count, except that `witness` is empty if there is none.
  Bytes outputs;
  Bytes witness;
};

/// The transaction that `bytes` start with. Throws LayoutError.
Transaction first_transaction(Bytes bytes);

/// Whether `bytes`, which may be cut short after its first input, start as a block's first
/// transaction does.
bool starts_with_coinbase(Bytes bytes);

/// Throws InputError if `size` is past the limit.
void check_transaction_size(std::size_t size);

/// Throws LayoutError unless the bytes are exactly one transaction, with or without witness.
Transaction check_transaction(Bytes transaction);

/// Checks the transaction, removes its marker, flag and witness (BIP 144), and returns its size.
std::size_t strip_witness(MutableBytes transaction);

}  // namespace vkmr
