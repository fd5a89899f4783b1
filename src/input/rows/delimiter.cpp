#include "input/rows/delimiter.hpp"

#include <algorithm>
#include <array>

#include "input/bytes/byte_input.hpp"
#include "spec/options.hpp"

namespace vkmr {
namespace {

/// The first row, as it reads with one delimiter.
struct Trial {
  char delimiter;
  std::uint64_t line = 0;
  /// Whether the row's text has the delimiter at all.
  bool occurs = false;
  bool has_all_columns = false;
  /// Set if the row is valid.
  std::optional<std::string> record;
  /// Set if it is invalid for a number such as the one in `name;1,500`.
  std::optional<InputError> comma_in_number;
};

Trial try_delimiter(char delimiter, std::string_view head, const Spec& spec, SheetLayout layout) {
  layout.delimiter = delimiter;
  layout.header.clear();
  const RowTypes types(spec.types);
  const ByteInput input(memory_storage(bytes_of(head)));
  CsvReader reader(spec, std::move(layout));
  Trial trial{delimiter};
  try {
    Tally ignored;
    if (const auto row = reader.read_row(input.stream(), ignored))
      trial.record = text_of(row->record);
    // A table of only blank rows is a valid reading too.
    if (!trial.record && types.count_in_sheet() > 1) trial.record = "";
  } catch (const InputError& error) {
    trial.has_all_columns = !reader.cells().empty();
    for (std::size_t i = 0; i < reader.cells().size(); ++i) {
      const std::string& cell = reader.cells()[i];
      if (types.columns()[i].is_integer() && cell.find(',') != std::string::npos &&
          cell.find_first_not_of("0123456789,.- ") == std::string::npos)
        trial.comma_in_number = InputError("line {}, {}", reader.first_line(), error.what());
    }
  }
  if (input.stream().position() == kDelimiterWindow)
    throw with_hint(InputError("it starts with too many blank rows to find its delimiter"),
                    "use --delimiter");
  trial.line = reader.first_line();
  trial.occurs = reader.text().find(delimiter) != std::string::npos;
  return trial;
}

std::string name_of_delimiter(char delimiter) {
  return spec_option("delimiter").value_in({.delimiter = delimiter}).value();
}

}  // namespace

InputError unusual_delimiter_error(std::uint64_t line, char delimiter) {
  return with_hint(
      InputError("line {}: no comma, semicolon or tab parts its columns", line),
      formatted("use --delimiter {}", delimiter == '=' ? "=" : name_of_delimiter(delimiter)));
}

bool starts_with_valid_row(std::string_view head, const Spec& spec, const SheetLayout& layout) {
  const std::string delimiters = spec.delimiter ? std::string(1, *spec.delimiter) : ",;\t";
  return std::any_of(delimiters.begin(), delimiters.end(), [&](char delimiter) {
    const Trial trial = try_delimiter(delimiter, head, spec, layout);
    return trial.record && trial.line == layout.lines_before + 1;
  });
}

char choose_delimiter(std::string_view head, const Spec& spec, const SheetLayout& layout) {
  // A row of one column has no delimiter, and then commas are taken.
  Trial best = try_delimiter(',', head, spec, layout);
  for (const char delimiter : {';', '\t'}) {
    Trial other = try_delimiter(delimiter, head, spec, layout);
    if (!other.occurs) continue;
    const std::array rivals{name_of_delimiter(best.delimiter), name_of_delimiter(delimiter)};
    if (best.record && other.comma_in_number)
      throw with_hint(*other.comma_in_number,
                      formatted("or if that is no number, use --delimiter {}", rivals[0]));
    if (best.record && other.record && *best.record != *other.record) {
      throw with_hint(InputError("line {}: both a {} and a {} could part its columns", best.line,
                                 rivals[0], rivals[1]),
                      formatted("use --delimiter {} or --delimiter {}", rivals[0], rivals[1]));
    }
    if (!best.record && (other.record || other.has_all_columns || !best.occurs))
      best = std::move(other);
  }
  // These are too common within text to be taken without a word from the user.
  for (const char delimiter : {'|', '=', ' '}) {
    if (best.record) break;
    const Trial other = try_delimiter(delimiter, head, spec, layout);
    // A comma in `ADDRESS=12,5` is no delimiter.
    const bool fits = other.record || (other.has_all_columns && !best.occurs);
    if (!fits || !other.occurs || (best.occurs && !spec.decimals)) continue;
    throw unusual_delimiter_error(other.line, delimiter);
  }
  return best.delimiter;
}

}  // namespace vkmr
