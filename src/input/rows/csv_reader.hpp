#pragma once

#include "input/bytes/byte_stream.hpp"
#include "input/rows/address.hpp"
#include "input/rows/row_encoder.hpp"
#include "input/tally.hpp"
#include "spec/row_types.hpp"
#include "spec/spec.hpp"

namespace vkmr {

inline constexpr std::size_t kLongestRow = kMiB;

/// Reads typed rows as spreadsheets write them. docs/ethereum.md defines that.
class CsvReader {
 public:
  /// `lines_before` have been passed over.
  CsvReader(const Spec& spec, std::uint64_t lines_before)
      : encoder_(RowTypes(spec.types), spec.scheme->row_encoding), line_(lines_before) {}

  /// The next row, valid until the next call, or nothing at the end. It adds what it has read to
  /// `found`. Errors are InputError or HeaderError, and name the line and column.
  std::optional<Row> next(ByteStream& stream, Tally& found);

  /// Of that row.
  [[nodiscard]] const std::string& text() const { return text_; }

  /// Throws for a wrong EIP-55 checksum in the rows since the last call.
  void check_addresses();

 private:
  /// Appends a line to `text_`, without its line end.
  void read_line(ByteStream& stream, Tally& found);
  /// Fills `cells_`, with further lines as long as a quote is open.
  void read_cells(ByteStream& stream, char delimiter, Tally& found);
  /// Returns false if `text_` ends within quotes.
  bool split_cells(char delimiter);
  /// Takes the cell from the start of `rest`. Returns false if that ends within quotes.
  bool take_cell(std::string_view& rest, char delimiter, std::size_t column);
  /// The one under which the first row is valid, or else the likeliest.
  char choose_delimiter(ByteStream& stream, Tally& found);
  [[nodiscard]] bool looks_like_header() const;

  RowEncoder encoder_;
  AddressChecksums checksums_;
  std::uint64_t line_;
  std::optional<char> delimiter_;
  std::string text_;
  Cells cells_;
  /// With the empty cells after the last column: of this row, and of the first.
  std::size_t width_ = 0;
  std::optional<std::size_t> first_width_;
};

/// Whether one of the header lines at the start of `head` is a valid row, and not only of strings.
bool has_row_in_header(std::string_view head, const Spec& spec);

/// The record of a text that has exactly one row.
std::vector<std::uint8_t> record_of_row(std::string_view text, const Spec& spec);

}  // namespace vkmr
