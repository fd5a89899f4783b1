#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vkmr {

/// A Solidity type.
struct ColumnType {
  enum class Kind {
    address,
    boolean,
    unsigned_integer,
    signed_integer,
    fixed_bytes,
    bytes,
    string
  };

  /// For an array, `kind` and `size` describe its elements.
  Kind kind = Kind::address;
  /// In bytes; 0 for `bytes` and `string`.
  std::size_t size = 0;
  bool is_array = false;
  /// The number of elements, if the type fixes it.
  std::optional<std::size_t> length;
  std::string name;
  /// A uint256 that takes no cell of a sheet, since it is the row's number.
  bool is_index = false;

  [[nodiscard]] bool is_dynamic() const { return size == 0 || (is_array && !length); }
  [[nodiscard]] bool is_address() const { return kind == Kind::address && !is_array; }
  [[nodiscard]] bool is_integer() const {
    return (kind == Kind::unsigned_integer || kind == Kind::signed_integer) && !is_array;
  }
};

/// The text of each column of a row, without its quotes. An array's text is JSON.
using Cells = std::vector<std::string>;

/// The columns of typed rows.
class RowTypes {
 public:
  /// From names with commas between them. Throws InputError.
  explicit RowTypes(std::string_view names);

  [[nodiscard]] const std::vector<ColumnType>& columns() const { return columns_; }
  /// The names with commas between them and no white space, as stored files have them.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The same as Solidity has them, with uint256 for an index.
  [[nodiscard]] std::string solidity_text() const;
  /// Those names as a JSON array.
  [[nodiscard]] std::string json() const;

  [[nodiscard]] std::size_t count_in_sheet() const;
  [[nodiscard]] bool has_only_strings() const;
  [[nodiscard]] std::optional<std::size_t> first_address_column() const;
  /// The last column of integers, other than an index.
  [[nodiscard]] std::optional<std::size_t> amount_column() const;

  /// The cells of a valid row as a JSON array, with numbers as strings.
  void append_json(const Cells& cells, std::string& out) const;

 private:
  std::vector<ColumnType> columns_;
  std::string text_;
};

/// The text of each number, boolean or string in a JSON array. Throws InputError.
std::vector<std::string> elements_of(std::string_view array);

}  // namespace vkmr
