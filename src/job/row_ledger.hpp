#pragma once

#include <map>
#include <tuple>

#include "formats/row_values.hpp"
#include "hash/digest_list.hpp"
#include "input/rows/row_encoder.hpp"

namespace vkmr {

/// What is worth knowing of a run's typed rows, besides their leaves.
class RowLedger {
 public:
  /// Repeats are sought among this many rows, at 32 bytes each.
  static constexpr std::uint64_t kMostCompared = 1 << 24;

  struct Place {
    /// Of the input's parts, from 0.
    std::size_t part;
    std::uint64_t line;

    bool operator<(const Place& other) const {
      return std::tie(part, line) < std::tie(other.part, other.line);
    }
  };

  struct Repeats {
    std::uint64_t count = 0;
    /// The earliest few: each row, and the first that it repeats.
    std::map<Place, Place> earliest;
  };

  /// `first_index` is that of the first row in the tree.
  RowLedger(std::string_view types, std::uint64_t first_index);

  // Before any row.
  void keep_values() { values_ = std::make_unique<RowValues>(types_, first_index_); }
  /// Throws InputError unless the first column has addresses.
  void seek_address(const AbiWord& address);

  void add(const Row& row, std::size_t part);

  [[nodiscard]] const RowTypes& types() const { return types_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Null unless they are kept.
  [[nodiscard]] const RowValues* values() const { return values_.get(); }
  /// The indexes of the rows that start with the address.
  [[nodiscard]] const std::vector<std::uint64_t>& found() const { return found_; }
  /// The first row with a line end in a cell. A stray quote makes one of several rows.
  [[nodiscard]] std::optional<Place> first_of_several_lines() const { return of_several_lines_; }
  /// In decimal, for each column that has integers.
  [[nodiscard]] std::vector<std::optional<std::string>> totals() const;

  /// If so, rows repeat when those are equal, and else when all their columns are.
  [[nodiscard]] bool starts_with_address() const { return types_.columns().front().is_address(); }
  /// After the last row.
  const Repeats& repeats();

 private:
  RowTypes types_;
  std::uint64_t first_index_;
  std::uint64_t size_ = 0;
  std::vector<WideInteger> totals_;
  std::unique_ptr<RowValues> values_;
  std::optional<AbiWord> sought_;
  std::vector<std::uint64_t> found_;
  /// For each row, 20 bytes that stand for it, and its place in big-endian.
  DigestList keys_;
  Repeats repeats_;
  std::optional<Place> of_several_lines_;
};

}  // namespace vkmr
