#include "input/rows/csv_reader.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "input/bytes/byte_input.hpp"
#include "input/line_error.hpp"

namespace vkmr {
namespace {

bool is_blank_cell(const std::string& cell) {
  return cell.empty() || (cell.front() <= ' ' && trimmed(cell).empty());
}

void tidy_cell(std::string& cell) {
  const auto is_plain = [](char byte) { return byte >= '0' && byte <= 'z'; };
  if (!cell.empty() && !(is_plain(cell.front()) && is_plain(cell.back())))
    cell = std::string(bare_cell(cell));
  if (cell.size() > 1 && cell[1] == 'X' && cell[0] == '0') cell[1] = 'x';
}

bool has_form_of_address(const std::string& cell) {
  return cell.size() == 42 && cell.starts_with("0x");
}

}  // namespace

std::string_view bare_cell(std::string_view cell) {
  // No-break spaces in UTF-8, and then in Windows-1252.
  constexpr std::array<std::string_view, 4> kSpaces{"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x87",
                                                    "\xa0"};
  for (std::size_t size = 0; std::exchange(size, cell.size()) != cell.size();) {
    cell = trimmed(cell);
    for (const std::string_view space : kSpaces) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell.substr(cell.starts_with('\'') ? 1 : 0);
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

CsvReader::CsvReader(const Spec& spec, SheetLayout layout)
    : encoder_(RowTypes(spec.types), spec.row_encoding()),
      layout_(std::move(layout)),
      amount_column_(encoder_.types().amount_column()),
      refuses_zero_amounts_(!spec.scheme->fixed_types.empty()),
      line_(layout_.lines_before) {
  if (spec.decimals) amounts_.emplace(*spec.decimals, layout_.delimiter == ',');
  std::size_t taken = 0;
  for (const ColumnType& type : encoder_.types().columns()) {
    std::optional<std::size_t>& source = sources_.emplace_back();
    if (type.is_index && !spec.rows_state_indexes) continue;
    source = layout_.columns.empty() ? taken : layout_.columns.at(taken);
    ++taken;
    targets_.resize(std::max(targets_.size(), *source + 1));
    targets_[*source] = sources_.size() - 1;
  }
}

std::optional<Row> CsvReader::next(ByteStream& stream, Tally& found) {
  try {
    return read_row(stream, found);
  } catch (const InputError& error) {
    note_bad_row(error);
  }
  refuse_bad_rows(stream);
  return std::nullopt;
}

void CsvReader::check_addresses(ByteStream& stream) {
  note_wrong_checksums();
  if (!bad_rows_.empty()) refuse_bad_rows(stream);
}

void CsvReader::note_wrong_checksums() {
  checksums_.check(
      [&](std::uint64_t line, const CellError& error) { bad_rows_.add(line, in_sheet(error)); });
}

void CsvReader::note_bad_row(const InputError& error) {
  note_wrong_checksums();
  bad_rows_.add(first_line_, error);
  // After any other error, it is unknown where the next row begins.
  if (dynamic_cast<const CellError*>(&error) == nullptr) bad_rows_.throw_if_any();
}

void CsvReader::refuse_bad_rows(ByteStream& stream) {
  constexpr std::uint64_t kAddressesAtOnce = 1024;
  for (Tally found; !bad_rows_.is_full();) {
    try {
      if (!read_row(stream, found)) break;
      if (found.records % kAddressesAtOnce == 0) note_wrong_checksums();
    } catch (const InputError& error) {
      note_bad_row(error);
    }
  }
  note_wrong_checksums();
  bad_rows_.throw_if_any();
}

std::optional<Row> CsvReader::read_row(ByteStream& stream, Tally& found) {
  for (first_line_ = line_ + 1; !stream.peek().empty(); first_line_ = line_ + 1) {
    text_.clear();
    try {
      read_line(stream, found);
      ++found.lines;
      read_cells(stream, found);
      if (std::all_of(sheet_cells_.begin(), sheet_cells_.end(), is_blank_cell)) continue;
      check_column_count();
      if (!layout_.columns.empty()) refuse_split_amount();
    } catch (const InputError&) {
      cells_.clear();
      throw;
    }
    const Row row = encode_cells();
    // One more cell may mean that a comma in a number has shifted the others.
    if (first_width_.value_or(width_) != width_) {
      throw CellError(std::min(width_, *first_width_),
                      formatted("the row has {}, and the first has {}", counted(width_, "column"),
                                *first_width_));
    }
    first_width_ = width_;
    if (line_ > first_line_) refuse_joined_rows();
    ++found.records;
    return row;
  }
  return std::nullopt;
}

Row CsvReader::take_cells(Cells cells) {
  sheet_cells_ = std::move(cells);
  check_column_count();
  checksums_ = {};
  const Row row = encode_cells();
  checksums_.check([&](std::uint64_t /*line*/, const CellError& error) { throw in_sheet(error); });
  return row;
}

Row CsvReader::take_text(std::string_view text) {
  const ByteInput input(memory_storage(bytes_of(text)));
  Tally found;
  text_.clear();
  read_line(input.stream(), found);
  read_cells(input.stream(), found);
  if (!input.stream().peek().empty()) throw InputError("it has more than one row");
  return take_cells(std::exchange(sheet_cells_, {}));
}

void CsvReader::check_column_count() const {
  const std::size_t count = sheet_cells_.size();
  const auto refuse = [&](std::size_t wanted, std::string_view need) {
    return CellError(std::min(count, wanted),
                     formatted("the row has {}, and {}", counted(count, "column"), need));
  };
  if (layout_.columns.empty() && count != targets_.size()) {
    throw with_hint(refuse(targets_.size(), formatted("should have {}: {}", targets_.size(),
                                                      encoder_.types().text())),
                    count > targets_.size() ? offer_of_columns() : "");
  }
  if (count < targets_.size())
    throw refuse(count, formatted("--columns needs column {}", targets_.size()));
  const std::size_t titled = layout_.header.size();
  if ((layout_.has_named_columns || titled >= targets_.size()) && count > titled)
    throw refuse(titled, formatted("the header has {}", titled));
}

void CsvReader::refuse_split_amount() const {
  if (layout_.delimiter != ',' || !amount_column_) return;
  const std::size_t column = sources_[*amount_column_].value();
  if (column + 1 >= sheet_cells_.size() || type_of(column + 1) != nullptr) return;
  const auto is_digits = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const std::string_view amount = trimmed(sheet_cells_[column]);
  const std::string& next = sheet_cells_[column + 1];
  const std::string_view whole = std::string_view(next).substr(0, next.find('.'));
  if (!is_digits(amount) || !is_digits(whole)) return;
  const bool may_be_thousands = amount.size() <= 3 && whole.size() == 3;
  const bool has_header = layout_.header.size() > column + 1;
  const bool has_name = has_header && !layout_.header[column + 1].empty();
  if (has_name ? !may_be_thousands || whole != "000" : !has_header && !may_be_thousands) return;
  throw with_hint(CellError(column, formatted("'{},{}' may be one amount with a comma in it",
                                              excerpt(amount), excerpt(next))),
                  "write amounts without commas; or if the next column is meant, name it in a "
                  "header or remove it");
}

Row CsvReader::encode_cells() {
  cells_.resize(sources_.size());
  if (layout_.columns.empty() && targets_.size() == sources_.size()) {
    cells_.swap(sheet_cells_);
  } else {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const std::optional<std::size_t> source = sources_[i];
      source ? cells_[i].swap(sheet_cells_[*source])
             : void(cells_[i] = std::to_string(next_index_));
    }
  }
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (encoder_.types().columns()[i].kind != ColumnType::Kind::string) tidy_cell(cells_[i]);
  }
  ++next_index_;
  const std::size_t amount = amount_column_.value_or(0);
  try {
    try {
      if (amounts_) cells_[amount] = amounts_->in_smallest_unit(cells_[amount]);
    } catch (const InputError& error) {
      throw CellError(amount, error.what());
    }
    const Row row = encoder_.encode(cells_, first_line_, &checksums_);
    if (refuses_zero_amounts_ && row.words[amount] == AbiWord{})
      throw CellError(amount, "the amount is zero, which this distributor refuses");
    return row;
  } catch (const CellError& error) {
    const std::optional<std::size_t> address = encoder_.types().first_address_column();
    const bool is_swapped = address && !has_form_of_address(cells_[*address]) &&
                            std::any_of(cells_.begin(), cells_.end(), has_form_of_address);
    throw with_hint(in_sheet(error), is_swapped ? offer_of_columns() : error.hint());
  }
}

CellError CsvReader::in_sheet(const CellError& error) const {
  return {sources_.at(error.column()).value_or(0), error.flaw()};
}

std::string CsvReader::offer_of_columns() const {
  return formatted(
      "--columns chooses and orders the columns, by number or by their names in a header{}",
      layout_.header.size() > 1 ? formatted(" ({})", excerpt(joined(layout_.header, ","))) : "");
}

const ColumnType* CsvReader::type_of(std::size_t column) const {
  const std::optional<std::size_t> target =
      column < targets_.size() ? targets_[column] : std::nullopt;
  return target ? &encoder_.types().columns()[*target] : nullptr;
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
    if (column == sheet_cells_.size()) sheet_cells_.emplace_back();
    if (const std::size_t start = after_spaces(at); text_[start] == '"') {
      at = read_quoted_cell(start, column, stream, found);
      continue;
    }
    const std::string_view cell = plain_cell(std::string_view(text_).substr(at), column);
    sheet_cells_[column] = cell;
    at += cell.size();
    if (cell.find('\r') != std::string::npos)
      throw CellError(column, "it has a CR that is no part of a line end");
  }
  // A spreadsheet writes every column that was ever touched.
  std::size_t count = width_;
  while (count > targets_.size() && is_blank_cell(sheet_cells_[count - 1])) --count;
  sheet_cells_.resize(count);
}

std::size_t CsvReader::read_quoted_cell(std::size_t at, std::size_t column, ByteStream& stream,
                                        Tally& found) {
  std::string& cell = sheet_cells_[column];
  cell.clear();
  for (++at;;) {
    const std::size_t quote = std::min(text_.find('"', at), text_.size());
    cell.append(text_, at, quote - at);
    if (quote == text_.size()) {
      if (stream.peek().empty() || text_.size() > kLongestRow)
        throw CellError(column, "its quote is never closed");
      at = quote;
      text_ += '\n';
      read_line(stream, found);
    } else if (text_[quote + 1] == '"') {
      cell += '"';
      at = quote + 2;
    } else {
      at = after_spaces(quote + 1);
      if (at == text_.size() || text_[at] == layout_.delimiter) return at;
      throw CellError(column,
                      formatted("'{}' follows its closing quote", excerpt(text_.substr(at))));
    }
  }
}

std::string_view CsvReader::plain_cell(std::string_view text, std::size_t column) const {
  const ColumnType* const type = type_of(column);
  // An array needs no quotes, though it may hold the delimiter.
  const bool is_array = type != nullptr && type->is_array &&
                        trimmed(text.substr(0, text.find(layout_.delimiter))).starts_with('[');
  return text.substr(0, text.find(layout_.delimiter, is_array ? text.find(']') : 0));
}

std::size_t CsvReader::after_spaces(std::size_t at) const {
  while (text_[at] == ' ' && layout_.delimiter != ' ') ++at;
  return at;
}

void CsvReader::refuse_joined_rows() const {
  // Only text could hide other rows, since any other type would be invalid with them.
  const auto has_lines = [&](std::size_t column) {
    const ColumnType* const type = type_of(column);
    const std::string& cell =
        type != nullptr ? cells_[targets_[column].value()] : sheet_cells_[column];
    return (type == nullptr || type->kind == ColumnType::Kind::string) &&
           cell.find('\n') != std::string::npos;
  };
  std::size_t column = 0;
  while (column < sheet_cells_.size() && !has_lines(column)) ++column;
  if (column == sheet_cells_.size()) return;
  // One such line is normal: it has the cells that stand before or after the string.
  const std::vector<std::string> lines = split(text_, "\n");
  if (std::count_if(lines.begin(), lines.end(),
                    [&](const std::string& line) { return looks_like_row(line); }) < 2)
    return;
  throw with_hint(
      CellError(
          column,
          formatted("its quote runs on to line {}, and joins lines that look like rows", line_)),
      "remove the stray quote; if the text is meant so, give that column in hex as the type bytes, "
      "which has the same leaves");
}

bool CsvReader::looks_like_row(std::string line) const {
  std::erase(line, '"');
  std::size_t count = 0;
  bool has_address = false;
  for (std::size_t at = 0; at <= line.size() && count < targets_.size(); ++at, ++count) {
    const std::string_view cell = plain_cell(std::string_view(line).substr(at), count);
    const ColumnType* const type = type_of(count);
    has_address = has_address || (type != nullptr && type->is_address() &&
                                  lower_case(bare_cell(cell)).starts_with("0x"));
    at += cell.size();
  }
  return has_address && count == targets_.size();
}

}  // namespace vkmr
