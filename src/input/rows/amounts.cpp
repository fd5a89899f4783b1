#include "input/rows/amounts.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

std::string AmountReader::in_smallest_unit(std::string_view text) {
  if (text.empty()) return "";
  const std::string_view sign = text.starts_with('-') ? "-" : "";
  const std::string_view number = text.substr(sign.size());
  const std::size_t mark = std::min(number.find_first_of(".,"), number.size());
  const std::string_view whole = number.substr(0, mark);
  const std::string_view places = number.substr(std::min(mark + 1, number.size()));
  std::string digits = formatted("{}{}", whole, places);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos ||
      mark + 1 == number.size()) {
    const bool is_scientific = digits.find_first_not_of("0123456789+-eE") == std::string::npos &&
                               digits.find_first_of("eE") != std::string::npos;
    throw InputError(
        "'{}' {}", excerpt(text),
        is_scientific
            ? "is in scientific notation, which may have lost digits; "
              "format the column as text"
            : "is not an amount; write only digits and a decimal mark, with no unit or separator");
  }
  if (!places.empty()) {
    check_mark(text, number[mark],
               places.size() == 3 && !whole.empty() && whole.size() <= 3 && whole.front() != '0');
  }
  if (places.size() > decimals_) {
    throw InputError("'{}' has {}, and the token has {}", excerpt(text),
                     counted(places.size(), "decimal place"), decimals_);
  }
  digits.append(decimals_ - places.size(), '0');
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return digits.insert(0, sign);
}

void AmountReader::check_mark(std::string_view text, char mark, bool may_group_thousands) {
  if (commas_part_cells_ && mark == ',')
    throw InputError("'{}' has a comma; write a decimal point, and no separators", excerpt(text));
  if (!commas_part_cells_ && may_group_thousands) {
    throw InputError(
        "'{0}' is ambiguous, since its mark may group thousands; drop the mark, or write {0}0",
        text);
  }
  if (mark_ != '\0' && mark_ != mark)
    throw InputError("'{}' has another decimal mark than the amounts before it", excerpt(text));
  mark_ = mark;
}

std::string in_whole_tokens(std::string_view digits, unsigned decimals) {
  const std::string_view sign = digits.starts_with('-') ? "-" : "";
  std::string text = formatted("{:0>{}}", digits.substr(sign.size()), decimals + 1);
  text.insert(text.size() - decimals, ".");
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text.insert(0, sign);
}

}  // namespace vkmr
