#pragma once

#include <map>
#include <tuple>

#include "formats/row_values.hpp"
#include "hash/digest_list.hpp"
#include "input/rows/row_encoder.hpp"
#include "input/rows/row_totals.hpp"

namespace vkmr {

/// What a run learns about its typed rows besides their leaves: totals, repeats and values.
class RowLedger {
 public:
  /// Repeats are sought among this many rows, at 32 bytes for each row and column of addresses.
  static constexpr std::uint64_t kMostCompared = 1 << 24;

  struct Place {
    /// Which of the input's files, from 0.
    std::size_t part;
    std::uint64_t line;

    bool operator<(const Place& other) const {
      return std::tie(part, line) < std::tie(other.part, other.line);
    }
  };

  /// The rows that repeat an earlier one in one respect.
  struct Repeats {
    /// The column of addresses that was compared, from 0. If there is none, whole rows were.
    std::optional<std::size_t> column;
    std::uint64_t count = 0;
    /// The first few repeats, each with the earliest row that it repeats.
    std::map<Place, Place> earliest;
    /// Whether there were more rows than kMostCompared.
    bool is_partial = false;
  };

  /// `first_index` is that of the first row in the tree.
  RowLedger(std::string_view types, std::uint64_t first_index);

  // Call these two before adding any row.
  void keep_values() { values_ = std::make_unique<RowValues>(types_, first_index_); }
  /// Throws InputError unless a column has addresses. The first such column is searched.
  void seek_address(const AbiWord& address);

  void add(const Row& row, std::size_t part);

  [[nodiscard]] const RowTypes& types() const { return types_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Null unless keep_values() was called.
  [[nodiscard]] const RowValues* values() const { return values_.get(); }
  /// The indexes of the rows that have the address given to seek_address().
  [[nodiscard]] const std::vector<std::uint64_t>& found() const { return found_; }
  /// The first row with a line end in a string, which may be the work of a stray quote.
  [[nodiscard]] std::optional<Place> first_of_several_lines() const { return of_several_lines_; }
  [[nodiscard]] const RowTotals& totals() const { return totals_; }

  /// One for each column of addresses, in their order, or else one for whole rows. Call this after
  /// the last row.
  const std::vector<Repeats>& repeats();

 private:
  RowTypes types_;
  std::uint64_t first_index_;
  std::uint64_t size_ = 0;
  RowTotals totals_;
  std::unique_ptr<RowValues> values_;
  std::optional<AbiWord> sought_;
  std::vector<std::uint64_t> found_;
  std::vector<Repeats> repeats_;
  /// A list for each of `repeats_`. A key is 20 bytes of address or hash, and then the row's place
  /// in big-endian, so that sorting puts each row right before its repeats.
  std::vector<DigestList> keys_;
  std::optional<Place> of_several_lines_;
};

}  // namespace vkmr
