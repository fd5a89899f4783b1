#pragma once

#include <array>
#include <vector>

#include "input/rows/csv_reader.hpp"

namespace vkmr {

/// All rows of a sheet in the order of Uniswap's distributor, which sorts the text of their
/// checksummed addresses, and with their indexes in that order.
class DistributorRows {
 public:
  /// Reads to the end. Throws InputError for bad rows, and for a repeated address.
  DistributorRows(CsvReader& reader, ByteStream& stream, const Spec& spec, Tally& found);

  /// The result is valid until the next call.
  std::optional<Row> next();
  /// The last row as CSV.
  [[nodiscard]] std::string text() const { return joined(cells_, ","); }

 private:
  struct Entry {
    std::array<char, 42> address;
    AbiWord amount;
    std::uint64_t line;
  };

  RowEncoder encoder_;
  std::vector<Entry> entries_;
  std::size_t next_ = 0;
  Cells cells_;
};

}  // namespace vkmr
