#pragma once

#include <string>
#include <string_view>

// Amounts as people write them, and as whole numbers of a token's smallest unit.

namespace vkmr {

class AmountReader {
 public:
  /// If commas part the cells, the decimal mark can only be a point.
  AmountReader(unsigned decimals, bool commas_part_cells)
      : decimals_(decimals), commas_part_cells_(commas_part_cells) {}

  /// The digits of the amount in the smallest unit. Throws InputError for anything in doubt.
  std::string in_smallest_unit(std::string_view text);

 private:
  void check_mark(std::string_view text, char mark, bool may_group_thousands);

  unsigned decimals_;
  bool commas_part_cells_;
  /// The decimal mark of earlier amounts, or NUL.
  char mark_ = '\0';
};

/// The other way: "17.1" for "1710" and 2 decimals.
std::string in_whole_tokens(std::string_view digits, unsigned decimals);

}  // namespace vkmr
