#pragma once

#include "base/error.hpp"
#include "input/rows/address.hpp"
#include "spec/row_types.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// A row that is valid, except perhaps for the checksums of its addresses.
struct Row {
  /// The line on which it begins, from 1.
  std::uint64_t line;
  const Cells& cells;
  /// The ABI word of each column. It means nothing for strings, `bytes` and arrays.
  std::span<const AbiWord> words;
  Bytes record;
};

/// Turns rows into records.
class RowEncoder {
 public:
  RowEncoder(RowTypes types, RowEncoding encoding);

  [[nodiscard]] const RowTypes& types() const { return types_; }

  /// Throws CellError for a bad cell, or a wrong number of cells. The result is valid until the
  /// next call. Addresses are added to `checksums`, unless that is null.
  Row encode(const Cells& cells, std::uint64_t line = 0, AddressChecksums* checksums = nullptr);

 private:
  /// Appends a cell's value without its length, and returns that length in bytes or elements.
  std::size_t append_content(std::size_t column, std::string_view cell,
                             std::vector<std::uint8_t>& out);
  AbiWord word_of(std::size_t column, std::string_view text);

  RowTypes types_;
  RowEncoding encoding_;
  /// The size of an ABI record up to the contents of its dynamic columns, which are its tails.
  std::size_t head_size_ = 0;

  // These belong to the row that is being encoded.
  std::uint64_t line_ = 0;
  AddressChecksums* checksums_ = nullptr;
  std::vector<AbiWord> words_;
  std::vector<std::uint8_t> record_;
  std::vector<std::uint8_t> tails_;
};

}  // namespace vkmr
