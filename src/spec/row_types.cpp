#include "spec/row_types.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

using Kind = ColumnType::Kind;

/// A number from 1 to `most`, with no leading zero.
std::optional<std::size_t> count_in(std::string_view digits, std::size_t most) {
  const auto count = parse_unsigned(digits);
  if (!count || digits.starts_with('0') || *count > most) return std::nullopt;
  return static_cast<std::size_t>(*count);
}

std::optional<ColumnType> scalar_named(std::string_view name) {
  const auto of = [&](Kind kind, std::size_t size) {
    return ColumnType{.kind = kind, .size = size, .name = std::string(name)};
  };
  if (name == "uint" || name == "int") name = name == "int" ? "int256" : "uint256";
  if (name == "address") return of(Kind::address, 20);
  if (name == "bool") return of(Kind::boolean, 1);
  if (name == "bytes" || name == "string")
    return of(name == "bytes" ? Kind::bytes : Kind::string, 0);
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const std::string_view word = name.substr(0, digits);
  const std::size_t count = count_in(name.substr(digits), word == "bytes" ? 32 : 256).value_or(0);
  if (word == "bytes" && count > 0) return of(Kind::fixed_bytes, count);
  if ((word != "uint" && word != "int") || count == 0 || count % 8 != 0) return std::nullopt;
  return of(word == "int" ? Kind::signed_integer : Kind::unsigned_integer, count / 8);
}

ColumnType column_named(std::string_view name) {
  if (name == "index")
    return {.kind = Kind::unsigned_integer, .size = 32, .name = "index", .is_index = true};
  const std::size_t bracket = std::min(name.find('['), name.size());
  const std::string_view suffix = name.substr(bracket);
  std::optional<ColumnType> column = scalar_named(name.substr(0, bracket));
  if (column && suffix.empty()) return *column;
  if (column && column->size > 0 && suffix.ends_with(']')) {
    column->is_array = true;
    column->length = count_in(suffix.substr(1, suffix.size() - 2), 999'999);
    column->name += suffix;
    if (column->length || suffix == "[]") return *column;
  }
  throw InputError(
      "'{}' is not supported: it is none of the types address, bool, uintN, intN, bytesN, bytes, "
      "string and index, nor a flat array of one of the first five",
      excerpt(name));
}

void append_scalar(Kind kind, std::string_view text, std::string& out) {
  if (kind == Kind::boolean) {
    out += lower_case(trimmed(text)) == "true" || trimmed(text) == "1" ? "true" : "false";
    return;
  }
  append_json_string(kind == Kind::string ? text : trimmed(text), out);
}

}  // namespace

RowTypes::RowTypes(std::string_view names) {
  // The names of this many columns still fit into the head of a saved tree.
  constexpr std::size_t kMostColumns = 128;
  for (const std::string& name : split(names, ",")) {
    if (columns_.size() == kMostColumns)
      throw InputError("a row may have at most {} columns", kMostColumns);
    columns_.push_back(column_named(trimmed(name)));
    text_.append(text_.empty() ? "" : ",").append(columns_.back().name);
  }
}

std::string RowTypes::solidity_text() const {
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const ColumnType& type : columns_) names.push_back(type.is_index ? "uint256" : type.name);
  return joined(names, ",");
}

std::string RowTypes::json() const {
  return formatted("[\"{}\"]", joined(split(solidity_text(), ","), "\",\""));
}

std::size_t RowTypes::count_in_sheet() const {
  return static_cast<std::size_t>(std::count_if(
      columns_.begin(), columns_.end(), [](const ColumnType& type) { return !type.is_index; }));
}

bool RowTypes::has_only_strings() const {
  return std::all_of(columns_.begin(), columns_.end(), [](const ColumnType& type) {
    return type.is_index || type.kind == Kind::string;
  });
}

std::optional<std::size_t> RowTypes::first_address_column() const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].is_address()) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> RowTypes::amount_column() const {
  for (std::size_t i = columns_.size(); i-- > 0;) {
    if (columns_[i].is_integer() && !columns_[i].is_index) return i;
  }
  return std::nullopt;
}

void RowTypes::append_json(const Cells& cells, std::string& out) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    out += i == 0 ? '[' : ',';
    if (!columns_[i].is_array) {
      append_scalar(columns_[i].kind, cells[i], out);
      continue;
    }
    out += '[';
    for (const std::string_view element : elements_of(cells[i])) {
      if (out.back() != '[') out += ',';
      append_scalar(columns_[i].kind, element, out);
    }
    out += ']';
  }
  out += ']';
}

std::vector<std::string> elements_of(std::string_view array) {
  JsonReader json(array, {});
  if (!json.enter('[')) throw InputError("'{}' is not a JSON array", excerpt(array));
  std::vector<std::string> elements;
  while (json.next()) elements.emplace_back(json.read().text());
  json.finish();
  return elements;
}

}  // namespace vkmr
