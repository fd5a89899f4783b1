#pragma once

#include <deque>

#include "base/block_printer.hpp"
#include "base/json.hpp"
#include "formats/row_values.hpp"
#include "hash/digest_list.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/rows/row_encoder.hpp"
#include "proof/held_tree.hpp"
#include "store/spool.hpp"

namespace vkmr {

// The JSON that OpenZeppelin's library writes with dump() and reads with load().

/// `standard-v1`, or if `values` is null, `simple-v1`.
void write_dump(const HeldTree& tree, const RowValues* values, BlockPrinter& out);

/// A dump of any size, whose keys may come in any order.
class Dump {
 public:
  /// Throws InputError.
  explicit Dump(ByteStream& stream);

  /// As RowTypes::text(). Empty for `simple-v1`.
  [[nodiscard]] const std::string& types() const { return types_; }

  /// Hashes every value and node again, and throws InputError unless all are as the dump has them.
  /// `on_row` gets each typed row, with its number as its line.
  HeldTree checked_tree(const std::function<void(const Row&)>& on_row);

 private:
  struct Value {
    std::optional<std::uint64_t> slot;
    /// Nothing if it is no array, and so has one cell.
    std::optional<std::uint64_t> cells;
  };

  void add_value(const Json& entry);
  [[nodiscard]] std::vector<std::uint64_t> checked_positions() const;

  std::string types_;
  DigestList nodes_;
  std::deque<Value> values_;
  TextSpool cells_{64 * kMiB};
};

}  // namespace vkmr
