#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "input/batch.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/rows/address.hpp"
#include "input/rows/row_encoder.hpp"
#include "spec/row_types.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// Whether the cell resembles a number, an address, an ENS name or another value, even a mistyped
/// one, more than it does the title of a column.
bool looks_like_data(std::string_view cell);

/// The first cell that looks like data, with `delimiter` or any usual one between the cells.
std::optional<std::string_view> data_in_line(std::string_view line, char delimiter);

/// Passes over the spec's header before typed rows. Returns the number of its lines, which is lower
/// if the input ends first. Throws InputError if a line may be a row, or is not text.
std::uint64_t skip_row_header(ByteStream& stream, const Spec& spec);

inline constexpr std::size_t kLongestRow = kMiB;

/// Reads typed rows as spreadsheets write them. docs/ethereum.md defines that.
class CsvReader {
 public:
  /// Messages count `lines_before` lines before the first that this reads.
  CsvReader(const Spec& spec, char delimiter, std::uint64_t lines_before)
      : encoder_(RowTypes(spec.types), spec.scheme->row_encoding),
        delimiter_(delimiter),
        line_(lines_before) {}

  /// The next row, valid until the next call, or nothing at the end. It adds what it has read to
  /// `found`. Errors are InputError or HeaderError, and name the line and column.
  std::optional<Row> next(ByteStream& stream, Tally& found);

  // These describe the last row that was read, even if it was refused.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] std::uint64_t first_line() const { return first_line_; }

  /// Throws for a wrong EIP-55 checksum in the rows since the last call.
  void check_addresses() { checksums_.check(); }

 private:
  /// Appends a line to `text_`, without its line end.
  void read_line(ByteStream& stream, Tally& found);
  /// Fills `cells_` from `text_`, and reads further lines as long as a quote is open.
  void read_cells(ByteStream& stream, Tally& found);
  /// `at` is the place of the opening quote in `text_`. Returns the place after the cell.
  std::size_t read_quoted_cell(std::size_t at, std::size_t column, ByteStream& stream,
                               Tally& found);
  /// The unquoted cell at the start of `text`.
  [[nodiscard]] std::string_view plain_cell(std::string_view text, std::size_t column) const;
  [[nodiscard]] std::size_t after_spaces(std::size_t at) const;

  /// Throws if the row has several lines that have an address in its column, as rows do.
  void refuse_joined_rows() const;
  [[nodiscard]] bool looks_like_row(std::string line) const;

  RowEncoder encoder_;
  AddressChecksums checksums_;
  char delimiter_;
  std::uint64_t line_;
  std::uint64_t first_line_ = 0;
  std::string text_;
  Cells cells_;
  /// The number of cells, counting empty ones after the last column, in this row and in the first.
  std::size_t width_ = 0;
  std::optional<std::size_t> first_width_;
};

/// Appends the next line of typed rows to `row`, without its LF. Throws InputError for a NUL, or if
/// `row` gets too long.
void append_row_line(ByteStream& stream, std::string& row);

}  // namespace vkmr
