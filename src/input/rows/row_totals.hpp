#pragma once

#include <span>

#include "input/rows/wide_integer.hpp"
#include "spec/row_types.hpp"

namespace vkmr {

/// The sum of each column of integers, other than an index.
class RowTotals {
 public:
  explicit RowTotals(RowTypes types) : types_(std::move(types)), sums_(types_.columns().size()) {}

  /// `words` are those of a Row.
  void add(std::span<const AbiWord> words) {
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      const bool is_signed = types_.columns()[i].kind == ColumnType::Kind::signed_integer;
      if (has_sum(i)) sums_[i] += WideInteger(words[i], is_signed);
    }
  }

  [[nodiscard]] const RowTypes& types() const { return types_; }
  /// Needs a column of amounts.
  [[nodiscard]] const WideInteger& of_amounts() const {
    return sums_[types_.amount_column().value()];
  }

  /// In decimal, with nothing for the other columns.
  [[nodiscard]] std::vector<std::optional<std::string>> texts() const {
    std::vector<std::optional<std::string>> texts(sums_.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (has_sum(i)) texts[i] = sums_[i].decimal();
    }
    return texts;
  }

 private:
  [[nodiscard]] bool has_sum(std::size_t column) const {
    return types_.columns()[column].is_integer() && !types_.columns()[column].is_index;
  }

  RowTypes types_;
  std::vector<WideInteger> sums_;
};

}  // namespace vkmr
