#include "input/rows/csv_reader.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/line_error.hpp"

namespace vkmr {
namespace {

bool is_blank_cell(const std::string& cell) { return trimmed(cell).empty(); }

std::size_t spaces_at_start(std::string_view text) {
  return std::min(text.find_first_not_of(' '), text.size());
}

bool is_number_with_comma(std::string_view cell) {
  return cell.find(',') != std::string_view::npos &&
         cell.find_first_not_of("0123456789,.- ") == std::string_view::npos;
}

/// Whatever the delimiter.
bool has_only_empty_cells(std::string_view line) {
  for (; !line.empty(); line.remove_prefix(line.starts_with("\"\"") ? 2 : 1)) {
    if (line.find_first_of(",; \t") != 0 &&
        (!line.starts_with("\"\"") || line.starts_with("\"\"\"")))
      return false;
  }
  return true;
}

}  // namespace

std::optional<Row> CsvReader::next(ByteStream& stream, Tally& found) {
  while (!stream.peek().empty()) {
    const std::uint64_t line = line_ + 1;
    try {
      text_.clear();
      read_line(stream, found);
      ++found.lines;
      if (!delimiter_ && has_only_empty_cells(text_)) continue;
      if (!delimiter_) delimiter_ = choose_delimiter(stream, found);
      read_cells(stream, *delimiter_, found);
      if (std::all_of(cells_.begin(), cells_.end(), is_blank_cell)) continue;
      const Row row = encoder_.encode(cells_, line, &checksums_);
      // One more cell may mean that a comma in a number has shifted the others.
      if (first_width_.value_or(width_) != width_) {
        throw CellError(std::min(width_, *first_width_),
                        formatted("the row has {}, and the first has {}", counted(width_, "column"),
                                  *first_width_));
      }
      first_width_ = width_;
      ++found.records;
      return row;
    } catch (const InputError& error) {
      check_addresses();
      const std::string_view cause = error.what();
      const std::string message =
          formatted("line {}{} {}", line, cause.starts_with("column") ? "," : ":", cause);
      if (!first_width_ && looks_like_header()) throw HeaderError(message, line_);
      throw InputError("{}", message);
    }
  }
  return std::nullopt;
}

void CsvReader::check_addresses() {
  if (const auto wrong = checksums_.check())
    throw InputError("line {}, {}", wrong->line, CellError(wrong->column, wrong->cause).what());
}

void CsvReader::read_line(ByteStream& stream, Tally& found) {
  ++line_;
  stream.read_line('\n', [&](Bytes piece) {
    text_ += text_of(piece);
    if (text_.size() > kLongestRow)
      throw InputError("the limit of a row is {}; is a quote left open?", format_size(kLongestRow));
  });
  if (!text_.ends_with('\r')) return;
  text_.pop_back();
  ++found.dropped_crs;
}

void CsvReader::read_cells(ByteStream& stream, char delimiter, Tally& found) {
  while (!split_cells(delimiter)) {
    // Only a line with an odd number of quotes can close it.
    for (bool is_open = true; is_open;) {
      if (stream.peek().empty()) throw CellError(cells_.size() - 1, "its quote is never closed");
      const std::size_t start = text_.size();
      text_ += '\n';
      read_line(stream, found);
      is_open = std::count(&text_[start], text_.data() + text_.size(), '"') % 2 == 0 &&
                text_.size() <= kLongestRow;
    }
    if (text_.size() > kLongestRow) throw CellError(cells_.size() - 1, "its quote is never closed");
  }
}

bool CsvReader::split_cells(char delimiter) {
  std::size_t count = 0;
  bool is_closed = true;
  for (std::string_view rest = text_; is_closed; rest.remove_prefix(1)) {
    if (count == cells_.size()) cells_.emplace_back();
    is_closed = take_cell(rest, delimiter, count++);
    if (rest.empty()) break;
  }
  width_ = count;
  // A spreadsheet writes every column that was ever touched.
  while (is_closed && count > encoder_.types().columns().size() && is_blank_cell(cells_[count - 1]))
    --count;
  cells_.resize(count);
  return is_closed;
}

bool CsvReader::take_cell(std::string_view& rest, char delimiter, std::size_t column) {
  std::string& cell = cells_[column];
  std::size_t at = spaces_at_start(rest);
  if (!rest.substr(at).starts_with('"')) {
    const std::vector<ColumnType>& types = encoder_.types().columns();
    const bool is_array =
        column < types.size() && types[column].is_array && rest.substr(at).starts_with('[');
    cell = rest.substr(0, rest.find(delimiter, is_array ? rest.find(']') : 0));
    rest.remove_prefix(cell.size());
    if (cell.find('\r') != std::string::npos)
      throw CellError(column, "it has a CR that is no part of a line end");
    return true;
  }
  cell.clear();
  while (true) {
    const std::size_t quote = rest.find('"', ++at);
    if (quote == std::string_view::npos) return false;
    cell += rest.substr(at, quote - at);
    at = quote + 1;
    if (!rest.substr(at).starts_with('"')) break;
    cell += '"';
  }
  rest.remove_prefix(at + spaces_at_start(rest.substr(at)));
  if (!rest.empty() && rest.front() != delimiter)
    throw CellError(column, formatted("'{}' follows its closing quote", excerpt(rest)));
  return true;
}

char CsvReader::choose_delimiter(ByteStream& stream, Tally& found) {
  std::optional<char> valid;
  Cells valid_cells;
  char likeliest = ',';
  for (const char delimiter : {',', ';', '\t'}) {
    try {
      if (delimiter != ',' && text_.find(delimiter) == std::string::npos) continue;
      if (delimiter != ',' && likeliest == ',') likeliest = delimiter;
      read_cells(stream, delimiter, found);
      encoder_.encode(cells_);
    } catch (const CellError& error) {
      // Another reading must not make two cells of the 1,500 in `name;1,500`.
      if (error.column < cells_.size() && cells_.size() == encoder_.types().columns().size() &&
          delimiter != ',' && is_number_with_comma(cells_[error.column]))
        return delimiter;
      continue;
    } catch (const InputError&) {
      if (likeliest == delimiter && text_.find(',') != std::string::npos) likeliest = ',';
      continue;
    }
    if (valid && cells_ != valid_cells) {
      throw InputError("both {} and {} could part its columns; put its strings in quotes",
                       describe_byte(static_cast<std::uint8_t>(*valid)),
                       describe_byte(static_cast<std::uint8_t>(delimiter)));
    }
    valid = valid.value_or(delimiter);
    valid_cells = cells_;
  }
  return valid.value_or(likeliest);
}

bool CsvReader::looks_like_header() const {
  const auto has_data = [](std::string_view cell) {
    cell = trimmed(cell);
    return cell.find_first_of("0123456789[") <= 1 || hex_prefix_size(cell) >= 12 ||
           cell.ends_with(".eth");
  };
  return delimiter_ && std::none_of(cells_.begin(), cells_.end(), has_data);
}

bool has_row_in_header(std::string_view head, const Spec& spec) {
  const std::vector<std::string> types = split(spec.types, ",");
  if (std::count(types.begin(), types.end(), "string") == std::ssize(types)) return false;
  for (std::uint64_t line = 0; line < spec.header_lines && !head.empty(); ++line) {
    const std::string_view text = head.substr(0, head.find('\n'));
    head.remove_prefix(std::min(text.size() + 1, head.size()));
    try {
      record_of_row(text, spec);
      return true;
    } catch (const InputError&) {
      // As a header should be.
    }
  }
  return false;
}

std::vector<std::uint8_t> record_of_row(std::string_view text, const Spec& spec) {
  const ByteInput input(memory_storage(bytes_of(text)));
  CsvReader reader(spec, 0);
  Tally found;
  try {
    const std::optional<Row> row = reader.next(input.stream(), found);
    if (!row) throw InputError("it is blank");
    std::vector<std::uint8_t> record(row->record.begin(), row->record.end());
    if (reader.next(input.stream(), found)) throw InputError("it has more than one row");
    reader.check_addresses();
    return record;
  } catch (const HeaderError& error) {
    throw InputError("{}", error.what());
  }
}

}  // namespace vkmr
