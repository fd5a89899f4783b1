#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "input/batch.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/rows/address.hpp"
#include "input/rows/amounts.hpp"
#include "input/rows/row_encoder.hpp"
#include "spec/spec.hpp"

namespace vkmr {

inline constexpr std::size_t kLongestRow = kMiB;

/// What the start of a sheet has shown about its rows.
struct SheetLayout {
  char delimiter = ',';
  /// The lines before the first row, and those of them that were skipped without --header.
  std::uint64_t lines_before = 0;
  std::uint64_t title_lines = 0;
  /// The positions of the spec's columns, from 0.
  std::vector<std::size_t> columns;
  /// The cells of the last row that was skipped.
  Cells header;
  /// Set if that row has the names of the spec's columns.
  bool has_named_columns = false;
};

/// Reads typed rows as spreadsheets write them. docs/ethereum.md defines that.
class CsvReader {
 public:
  CsvReader(const Spec& spec, SheetLayout layout);

  /// The value of the next row's `index`.
  void number_rows_from(std::uint64_t index) { next_index_ = index; }

  /// The next row, valid until the next call, or nothing at the end. It adds what it has read to
  /// `found`. A bad row makes it read on to the end, and throw an InputError that lists them all.
  std::optional<Row> next(ByteStream& stream, Tally& found);
  /// Throws in the same way for a wrong EIP-55 checksum in the rows since the last call.
  void check_addresses(ByteStream& stream);

  /// Reads one row, and throws InputError, without the line, if that is bad.
  std::optional<Row> read_row(ByteStream& stream, Tally& found);

  // These take a row that is given by itself. They throw InputError if it is bad.
  Row take_cells(Cells cells);
  Row take_text(std::string_view text);

  // These describe the last row that was read, even if it was refused.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// One for each type, or none if the row has the wrong number of columns.
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] std::uint64_t first_line() const { return first_line_; }

 private:
  void note_wrong_checksums();
  /// Notes the bad rows among all that are left. Throws if there have been any.
  void refuse_bad_rows(ByteStream& stream);
  void note_bad_row(const InputError& error);

  /// Appends a line to `text_`, without its line end.
  void read_line(ByteStream& stream, Tally& found);
  /// Fills `sheet_cells_` from `text_`, and reads further lines as long as a quote is open.
  void read_cells(ByteStream& stream, Tally& found);
  /// `at` is the place of the opening quote in `text_`. Returns the place after the cell.
  std::size_t read_quoted_cell(std::size_t at, std::size_t column, ByteStream& stream,
                               Tally& found);
  /// The unquoted cell at the start of `text`.
  [[nodiscard]] std::string_view plain_cell(std::string_view text, std::size_t column) const;
  [[nodiscard]] std::size_t after_spaces(std::size_t at) const;
  /// Null for a column of the sheet that is not hashed.
  [[nodiscard]] const ColumnType* type_of(std::size_t column) const;

  void check_column_count() const;
  /// A column that is not hashed could take the rest of an amount such as 1,000.
  void refuse_split_amount() const;
  Row encode_cells();
  /// The same error, for the sheet's column in place of the type's.
  [[nodiscard]] CellError in_sheet(const CellError& error) const;
  [[nodiscard]] std::string offer_of_columns() const;

  /// Throws if the row has several lines that have an address in its column, as rows do.
  void refuse_joined_rows() const;
  [[nodiscard]] bool looks_like_row(std::string line) const;

  RowEncoder encoder_;
  SheetLayout layout_;
  /// The sheet's column for each type, or nothing for an index.
  std::vector<std::optional<std::size_t>> sources_;
  /// The position among the types for each column of the sheet, up to the last that has one.
  std::vector<std::optional<std::size_t>> targets_;
  std::optional<AmountReader> amounts_;
  std::optional<std::size_t> amount_column_;
  bool refuses_zero_amounts_;
  AddressChecksums checksums_;
  BadRows bad_rows_;

  std::uint64_t next_index_ = 0;
  std::uint64_t line_;
  std::uint64_t first_line_ = 0;
  std::string text_;
  Cells sheet_cells_;
  Cells cells_;
  /// The number of cells, counting empty ones after the last column, in this row and in the first.
  std::size_t width_ = 0;
  std::optional<std::size_t> first_width_;
};

/// Appends the next line of typed rows to `row`, without its LF. Throws InputError for a NUL, or if
/// `row` gets too long.
void append_row_line(ByteStream& stream, std::string& row);

/// The cell without spaces of any kind around it, and without Excel's leading apostrophe.
std::string_view bare_cell(std::string_view cell);

}  // namespace vkmr
