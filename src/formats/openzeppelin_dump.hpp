#pragma once

#include <deque>

#include "base/json.hpp"
#include "hash/digest_list.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/rows/row_encoder.hpp"
#include "proof/held_tree.hpp"
#include "store/spool.hpp"

namespace vkmr {

/// Reads the JSON that OpenZeppelin's library writes with dump(). It may have any size, and its
/// keys may come in any order.
class Dump {
 public:
  /// Throws InputError.
  explicit Dump(ByteStream& stream);

  /// The types of the rows, as RowTypes::text() writes them. Empty for `simple-v1`.
  [[nodiscard]] const std::string& types() const { return types_; }

  /// Hashes every value and node again, and throws InputError unless all are as the dump has them.
  /// `on_row` gets each typed row, with its number as its line.
  HeldTree checked_tree(const std::function<void(const Row&)>& on_row);

 private:
  struct Value {
    std::optional<std::uint64_t> slot;
    /// The number of cells. Nothing if the value is not an array, and so has one cell.
    std::optional<std::uint64_t> cells;
    bool has_rounded_number = false;
  };

  void add_value(const Json& entry);
  [[nodiscard]] std::vector<std::uint64_t> checked_positions() const;

  std::string types_;
  bool has_nested_arrays_ = false;
  DigestList nodes_;
  std::deque<Value> values_;
  TextSpool cells_{64 * kMiB};
};

}  // namespace vkmr
