#include "input/rows/csv_reader.hpp"

#include <algorithm>
#include <string>

#include "base/hex.hpp"
#include "input/line_error.hpp"

namespace vkmr {
namespace {

bool is_blank_cell(const std::string& cell) { return trimmed(cell).empty(); }

bool is_string(const ColumnType& type) { return type.kind == ColumnType::Kind::string; }

}  // namespace

bool looks_like_data(std::string_view cell) {
  const std::string text = lower_case(trimmed(unquoted(trimmed(cell))));
  const auto is_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };

  // A number may have signs around it and a short unit, as in `$5`, `1E+18` and `100 USDC`.
  constexpr std::ptrdiff_t kLongestUnit = 4;
  const auto letters = std::count_if(text.begin(), text.end(), [&](char byte) {
    return is_letter(byte) || static_cast<std::uint8_t>(byte) >= 0x80;
  });
  if (letters <= kLongestUnit && std::find_if(text.begin(), text.end(), is_digit) <
                                     std::find_if(text.begin(), text.end(), is_letter))
    return true;

  // No word has this many hex digits in a row.
  constexpr std::size_t kFewestHexDigits = 12;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    if (hex_prefix_size(rest) >= kFewestHexDigits) return true;
    if (rest.starts_with("0x") && hex_prefix_size(rest.substr(2)) >= 2) return true;
  }
  return text.ends_with(".eth") || text == "true" || text == "false" || text == "[]" ||
         text.starts_with("[true") || text.starts_with("[false");
}

std::optional<std::string_view> data_in_line(std::string_view line, char delimiter) {
  const std::string delimiters = std::string(",;\t|\r") + delimiter;
  const bool heeds_quotes = std::count(line.begin(), line.end(), '"') % 2 == 0;
  bool is_quoted = false;
  for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      if (line[at] == '"' && heeds_quotes) is_quoted = !is_quoted;
      if (is_quoted || delimiters.find(line[at]) == std::string::npos) continue;
    }
    const std::string_view cell = line.substr(start, at - start);
    if (looks_like_data(cell)) return cell;
    start = at + 1;
  }
  return std::nullopt;
}

std::uint64_t skip_row_header(ByteStream& stream, const Spec& spec) {
  std::uint64_t skipped = 0;
  while (skipped < spec.header_lines && !stream.peek().empty()) {
    at_place(formatted("line {}", ++skipped), [&] {
      std::string line;
      append_row_line(stream, line);
      const auto cell = data_in_line(line, spec.delimiter.value_or(','));
      if (!cell) return;
      throw with_hint(
          InputError("it would be skipped as a header, but '{}' looks like data", excerpt(*cell)),
          skipped == 1
              ? "leave out --header; or if the line is no row, remove it"
              : formatted("use --header {}; or if the line is no row, remove it", skipped - 1));
    });
  }
  return skipped;
}

void append_row_line(ByteStream& stream, std::string& row) {
  stream.read_line('\n', [&](Bytes piece) {
    if (text_of(piece).find('\0') != std::string_view::npos)
      throw with_hint(nul_error(), "save the rows as CSV in UTF-8");
    row += text_of(piece);
    if (row.size() > kLongestRow)
      throw InputError("the limit of a row is {}; is a quote left open?", format_size(kLongestRow));
  });
}

std::optional<Row> CsvReader::next(ByteStream& stream, Tally& found) {
  while (!stream.peek().empty()) {
    first_line_ = line_ + 1;
    bool is_whole = false;
    try {
      text_.clear();
      read_line(stream, found);
      ++found.lines;
      read_cells(stream, found);
      is_whole = true;
      if (std::all_of(cells_.begin(), cells_.end(), is_blank_cell)) continue;
      const Row row = encoder_.encode(cells_, first_line_, &checksums_);
      // One more cell may mean that a comma in a number has shifted the others.
      if (first_width_.value_or(width_) != width_) {
        throw cell_error(std::min(width_, *first_width_),
                         formatted("the row has {}, and the first has {}",
                                   counted(width_, "column"), *first_width_));
      }
      first_width_ = width_;
      if (line_ > first_line_) refuse_joined_rows();
      ++found.records;
      return row;
    } catch (const InputError& error) {
      check_addresses();
      const std::string_view cause = error.what();
      const std::string message =
          formatted("line {}{} {}", first_line_, cause.starts_with("column") ? "," : ":", cause);
      if (!first_width_ && is_whole && !data_in_line(text_, delimiter_))
        throw HeaderError(message, line_);
      throw with_hint(InputError("{}", message), error.hint());
    }
  }
  return std::nullopt;
}

void CsvReader::read_line(ByteStream& stream, Tally& found) {
  ++line_;
  append_row_line(stream, text_);
  if (!text_.ends_with('\r')) return;
  text_.pop_back();
  ++found.dropped_crs;
}

void CsvReader::read_cells(ByteStream& stream, Tally& found) {
  width_ = 0;
  for (std::size_t at = 0; at <= text_.size(); ++at) {
    const std::size_t column = width_++;
    if (column == cells_.size()) cells_.emplace_back();
    if (const std::size_t start = after_spaces(at); text_[start] == '"') {
      at = read_quoted_cell(start, column, stream, found);
      continue;
    }
    cells_[column] = plain_cell(std::string_view(text_).substr(at), column);
    at += cells_[column].size();
    if (cells_[column].find('\r') != std::string::npos)
      throw cell_error(column, "it has a CR that is no part of a line end");
  }
  // A spreadsheet writes every column that was ever touched.
  std::size_t count = width_;
  while (count > encoder_.types().columns().size() && is_blank_cell(cells_[count - 1])) --count;
  cells_.resize(count);
}

std::size_t CsvReader::read_quoted_cell(std::size_t at, std::size_t column, ByteStream& stream,
                                        Tally& found) {
  std::string& cell = cells_[column];
  cell.clear();
  for (++at;;) {
    const std::size_t quote = std::min(text_.find('"', at), text_.size());
    cell.append(text_, at, quote - at);
    if (quote == text_.size()) {
      if (stream.peek().empty() || text_.size() > kLongestRow)
        throw cell_error(column, "its quote is never closed");
      at = quote;
      text_ += '\n';
      read_line(stream, found);
    } else if (text_[quote + 1] == '"') {
      cell += '"';
      at = quote + 2;
    } else {
      at = after_spaces(quote + 1);
      if (at == text_.size() || text_[at] == delimiter_) return at;
      throw cell_error(column,
                       formatted("'{}' follows its closing quote", excerpt(text_.substr(at))));
    }
  }
}

std::string_view CsvReader::plain_cell(std::string_view text, std::size_t column) const {
  const std::vector<ColumnType>& types = encoder_.types().columns();
  // An array needs no quotes, though it may hold the delimiter.
  const bool is_array = column < types.size() && types[column].is_array &&
                        trimmed(text.substr(0, text.find(delimiter_))).starts_with('[');
  return text.substr(0, text.find(delimiter_, is_array ? text.find(']') : 0));
}

std::size_t CsvReader::after_spaces(std::size_t at) const {
  while (text_[at] == ' ' && delimiter_ != ' ') ++at;
  return at;
}

void CsvReader::refuse_joined_rows() const {
  const std::vector<ColumnType>& types = encoder_.types().columns();
  // Only a string could hide other rows, since any other type would be invalid with them.
  std::size_t column = 0;
  while (column < types.size() &&
         (!is_string(types[column]) || cells_[column].find('\n') == std::string::npos))
    ++column;
  if (column == types.size()) return;
  // One such line is normal: it has the cells that stand before or after the string.
  const std::vector<std::string> lines = split(text_, "\n");
  if (std::count_if(lines.begin(), lines.end(),
                    [&](const std::string& line) { return looks_like_row(line); }) < 2)
    return;
  throw with_hint(
      cell_error(
          column,
          formatted("its quote runs on to line {}, and joins lines that look like rows", line_)),
      "remove the stray quote; if the text is meant so, give that column in hex as the type bytes, "
      "which has the same leaves");
}

bool CsvReader::looks_like_row(std::string line) const {
  const std::vector<ColumnType>& types = encoder_.types().columns();
  std::erase(line, '"');
  std::size_t count = 0;
  bool has_address = false;
  for (std::size_t at = 0; at <= line.size() && count < types.size(); ++at, ++count) {
    const std::string_view cell = plain_cell(std::string_view(line).substr(at), count);
    has_address = has_address || (types[count].is_address() && trimmed(cell).starts_with("0x"));
    at += cell.size();
  }
  return has_address && count == types.size();
}

}  // namespace vkmr
