#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

/// Takes apart bytes in Bitcoin's serialisation. Throws InputError where they do not fit.
class WireReader {
 public:
  explicit WireReader(Bytes bytes) : bytes_(bytes) {}

  /// Names the part that errors speak of.
  void enter(std::string_view part) { part_ = part; }

  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] Bytes rest() const { return bytes_.subspan(offset_); }

  Bytes take(std::uint64_t count, std::size_t item_size = 1) {
    if (count > rest().size() / item_size) throw InputError("it ends within its {}", part_);
    const Bytes taken = rest().first(static_cast<std::size_t>(count) * item_size);
    offset_ += taken.size();
    return taken;
  }

  /// Reads a little-endian number of `width` bytes.
  std::uint64_t number(unsigned width) {
    const Bytes digits = take(width);
    std::uint64_t value = 0;
    for (std::size_t i = width; i-- > 0;) value = value << 8 | digits[i];
    return value;
  }

  /// A CompactSize: one byte, or a marker and 2, 4 or 8 bytes.
  std::uint64_t count() {
    const std::uint64_t marker = number(1);
    if (marker < kFirstMarker) return marker;
    const unsigned width = 2U << (marker - kFirstMarker);
    const std::uint64_t value = number(width);
    if (value < kFirstMarker || (width > 2 && value >> 4 * width == 0)) {
      throw InputError("a length in its {} is not in shortest form", part_);
    }
    return value;
  }

  /// A count, and that many bytes.
  Bytes string() { return take(count()); }

  /// Throws if any bytes are left.
  void finish() const {
    if (!rest().empty()) throw InputError("{} after its {}", counted(rest().size(), "byte"), part_);
  }

  static constexpr std::uint8_t kFirstMarker = 0xfd;

 private:
  Bytes bytes_;
  std::size_t offset_ = 0;
  std::string_view part_;
};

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
