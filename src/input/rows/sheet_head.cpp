#include "input/rows/sheet_head.hpp"

#include <algorithm>
#include <array>

#include "base/hex.hpp"
#include "input/header.hpp"
#include "input/rows/delimiter.hpp"
#include "input/sniff.hpp"

namespace vkmr {
namespace {

/// More rows of words than this are a list of something else.
constexpr std::uint64_t kMostTitles = 20;
constexpr std::string_view kSheetDelimiters = ",;\t|= ";

/// Whether the cell resembles a number, an address, an ENS name or another value, even a mistyped
/// one, more than it does the title of a column.
bool looks_like_data(std::string_view cell) {
  const std::string text = lower_case(bare_cell(unquoted(trimmed(cell))));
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

  for (std::size_t at = 0; (at = text.find("0x", at)) != std::string::npos; at += 2) {
    if (hex_prefix_size(std::string_view(text).substr(at + 2)) >= 2) return true;
  }
  // The last ones stand where a formula or a script has failed.
  constexpr std::array<std::string_view, 11> kValues{"true",  "false",   "[]",       "#n/a",
                                                     "#ref!", "#value!", "#name?",   "#div/0!",
                                                     "null",  "nan",     "undefined"};
  constexpr std::array<std::string_view, 8> kNameServices{".eth",  ".base", ".cb.id", ".crypto",
                                                          ".lens", ".nft",  ".sol",   ".xyz"};
  const bool is_name = std::any_of(kNameServices.begin(), kNameServices.end(),
                                   [&](std::string_view end) { return text.ends_with(end); });
  // The addresses of other chains.
  constexpr std::size_t kShortestCode = 25;
  const bool is_code = text.size() >= kShortestCode &&
                       std::any_of(text.begin(), text.end(), is_digit) &&
                       std::all_of(text.begin(), text.end(),
                                   [&](char byte) { return is_letter(byte) || is_digit(byte); });
  return has_long_hex(text) || is_name || is_code || text.starts_with("[true") ||
         text.starts_with("[false") ||
         std::find(kValues.begin(), kValues.end(), text) != kValues.end();
}

bool has_open_quote(std::string_view text) {
  return std::count(text.begin(), text.end(), '"') % 2 == 1;
}

Cells cells_in(std::string_view row, std::string_view delimiters) {
  const bool heeds_quotes = !has_open_quote(row);
  Cells cells(1);
  bool is_quoted = false;
  for (const char byte : row) {
    if (byte == '"' && heeds_quotes) is_quoted = !is_quoted;
    if (is_quoted || delimiters.find(byte) == std::string_view::npos) {
      cells.back() += byte;
    } else {
      cells.emplace_back();
    }
  }
  return cells;
}

bool is_json(std::string_view head) {
  head = trimmed(head);
  const std::string_view rest = trimmed(head.substr(head.empty() ? 0 : 1));
  return !rest.empty() && ((head.front() == '{' && rest.front() == '"') ||
                           (head.front() == '[' && rest.find_first_of("[{\"") == 0));
}

class SheetHead {
 public:
  SheetHead(ByteStream& stream, const Spec& spec) : stream_(stream), spec_(spec) {
    for (const std::string& name : spec.columns) {
      const std::optional<std::uint64_t> number = parse_unsigned(name);
      lacks_names_ = lacks_names_ || !number;
      if (number > kLongestRow) throw InputError("no row has a column {}", name);
      layout_.columns.push_back(static_cast<std::size_t>(number.value_or(1) - 1));
    }
  }

  SheetLayout read() && {
    while (layout_.lines_before < spec_.header_lines && !stream_.peek().empty())
      at_place(formatted("line {}", layout_.lines_before + 1), [&] { skip_header_line(); });
    if (is_json(head()) && (lacks_names_ || !starts_with_valid_row(head(), spec_, layout_))) {
      throw with_hint(InputError("this is JSON or JSON lines, not CSV"),
                      "save the list as CSV, or convert it with jq's @csv, which may round amounts "
                      "that have no quotes; an OpenZeppelin dump goes to `vkmr prove --tree`");
    }
    while (skip_title()) {
    }
    if (lacks_names_ && !stream_.peek().empty()) refuse_names();
    layout_.delimiter =
        spec_.delimiter ? *spec_.delimiter : choose_delimiter(head(), spec_, layout_);
    if (!last_title_.empty()) layout_.header = names_in(last_title_, layout_.delimiter);
    for (const std::size_t column : layout_.columns) {
      if (!lacks_names_ && std::count(layout_.columns.begin(), layout_.columns.end(), column) > 1)
        throw InputError("--columns has column {} twice", column + 1);
    }
    return std::move(layout_);
  }

 private:
  [[nodiscard]] std::string_view head() const { return stream_.look_ahead(kDelimiterWindow); }

  [[nodiscard]] std::optional<std::string> data_in(std::string_view row) const {
    for (const std::string& cell :
         cells_in(row, std::string(",;\t|\r") + spec_.delimiter.value_or(','))) {
      if (looks_like_data(cell)) return cell;
    }
    return std::nullopt;
  }

  static Cells names_in(std::string_view row, char delimiter) {
    Cells names = cells_in(row, {&delimiter, 1});
    for (std::string& name : names) name = lower_case(bare_cell(unquoted(trimmed(name))));
    return names;
  }

  /// Whether the row is surely the header, so that any later one is a recipient.
  [[nodiscard]] bool names_addresses(std::string_view row) const {
    constexpr std::array<std::string_view, 5> kNames{"account", "address", "recipient", "wallet",
                                                     "wallet address"};
    return std::any_of(kSheetDelimiters.begin(), kSheetDelimiters.begin() + 3, [&](char delimiter) {
      const Cells names = names_in(row, spec_.delimiter.value_or(delimiter));
      return std::find_first_of(names.begin(), names.end(), kNames.begin(), kNames.end()) !=
             names.end();
    });
  }

  void skip_header_line() {
    std::string line;
    append_row_line(stream_, line);
    const std::optional<std::string> cell = find_names(line) ? std::nullopt : data_in(line);
    if (!cell) return note_title(line, 1);
    throw with_hint(
        InputError("it would be skipped as a header, but '{}' looks like data", excerpt(*cell)),
        layout_.lines_before == 0
            ? "leave out --header; or if the line is no row, remove it"
            : formatted("use --header {}; or if the line is no row, remove it",
                        layout_.lines_before));
  }

  bool skip_title() {
    const bool is_past_header = has_passed_header_ || spec_.header_lines > 0;
    if (layout_.has_named_columns || ((has_only_strings_ || is_past_header) && !lacks_names_) ||
        spec_.rows_state_indexes || titles_ == kMostTitles)
      return false;
    // A header's cell may have several lines.
    const std::string_view text = stream_.look_ahead(kHeadSize);
    std::size_t size = 0;
    std::uint64_t lines = 0;
    for (; size < text.size() && (lines == 0 || has_open_quote(text.substr(0, size))); ++lines)
      size = std::min(text.find('\n', size), text.size() - 1) + 1;
    const std::string row(text.substr(0, size));
    if (size == 0 || size == kHeadSize || has_open_quote(row)) return false;

    const bool is_blank = row.find_first_not_of(",;\t \"\r\n") == std::string::npos;
    if (!is_blank && !find_names(row) &&
        (data_in(row) || (lines > 1 && has_long_hex(row)) ||
         (!lacks_names_ && starts_with_valid_row(head(), spec_, layout_))))
      return false;
    stream_.discard(size);
    note_title(row, lines);
    has_passed_header_ = has_passed_header_ || names_addresses(row);
    titles_ += is_blank ? 0 : 1;
    layout_.title_lines += is_blank ? 0 : lines;
    return true;
  }

  void note_title(std::string_view row, std::uint64_t lines) {
    const std::string text = lower_case(unquoted(trimmed(row)));
    const bool names_delimiter = layout_.lines_before == 0 && text.size() == 5 &&
                                 text.starts_with("sep=") &&
                                 kSheetDelimiters.find(text.back()) != std::string_view::npos;
    if (names_delimiter && !spec_.delimiter && !has_only_strings_) spec_.delimiter = text.back();
    if (!names_delimiter && !text.empty() && !(layout_.has_named_columns && !last_title_.empty()))
      last_title_ = row;
    layout_.lines_before += lines;
  }

  /// Returns whether this row is the header that has the spec's columns.
  bool find_names(std::string_view row) {
    if (!lacks_names_) return false;
    for (const char delimiter :
         spec_.delimiter ? std::string(1, *spec_.delimiter) : std::string(",;\t|=")) {
      const Cells names = names_in(row, delimiter);
      const auto is_found = [&](const std::string& name) {
        return parse_unsigned(name) || std::find(names.begin(), names.end(), name) != names.end();
      };
      if (!std::all_of(spec_.columns.begin(), spec_.columns.end(), is_found)) continue;
      if (!spec_.delimiter && (delimiter == '|' || delimiter == '='))
        throw unusual_delimiter_error(layout_.lines_before + 1, delimiter);
      for (std::size_t i = 0; i < spec_.columns.size(); ++i) {
        const std::string& name = spec_.columns[i];
        if (parse_unsigned(name)) continue;
        if (std::count(names.begin(), names.end(), name) > 1)
          throw InputError("the header has two columns named '{}'", excerpt(name));
        layout_.columns[i] =
            static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
      }
      spec_.delimiter = delimiter;
      last_title_.clear();
      lacks_names_ = false;
      return layout_.has_named_columns = true;
    }
    return false;
  }

  [[noreturn]] void refuse_names() const {
    const std::string_view rest = stream_.look_ahead(kHeadSize);
    const std::string_view row = rest.substr(0, rest.find('\n'));
    const bool has_names_below =
        lower_case(rest.substr(row.size())).find(spec_.columns.front()) != std::string::npos;
    if (const auto cell = data_in(row);
        cell && has_names_below && !parse_unsigned(spec_.columns.front())) {
      throw with_hint(InputError("line {}: it stands before the header, but '{}' looks like data",
                                 layout_.lines_before + 1, excerpt(*cell)),
                      "if it is a title, remove or reword it");
    }
    throw with_hint(
        InputError("no header has the columns {}{}", excerpt(joined(spec_.columns, ",")),
                   last_title_.empty() ? ""
                                       : formatted(": the row before the data is '{}'",
                                                   excerpt(trimmed(last_title_)))),
        "give --columns the header's names, or numbers from 1");
  }

  ByteStream& stream_;
  /// With the delimiter, once that is known.
  Spec spec_;
  bool has_only_strings_ = RowTypes(spec_.types).has_only_strings();
  SheetLayout layout_;
  bool lacks_names_ = false;
  bool has_passed_header_ = false;
  std::uint64_t titles_ = 0;
  std::string last_title_;
};

}  // namespace

SheetLayout read_sheet_head(ByteStream& stream, const Spec& spec) {
  return SheetHead(stream, spec).read();
}

}  // namespace vkmr
