#include "job/row_warnings.hpp"

#include "dataset/named_input.hpp"

namespace vkmr {

std::vector<std::string> describe_repeats(const RowLedger::Repeats& repeats,
                                          const std::vector<std::string>& names,
                                          std::string_view noun) {
  const auto name_of = [&](RowLedger::Place place) {
    const std::string line = formatted("{} {}", noun, place.line);
    return names.size() > 1 ? formatted("{} of {}", line, display_name(names[place.part])) : line;
  };
  const std::string in_column =
      repeats.column > 0U ? formatted(" in column {}", *repeats.column + 1) : "";
  std::vector<std::string> sentences;
  sentences.reserve(repeats.earliest.size());
  for (const auto& [later, first] : repeats.earliest) {
    sentences.push_back(formatted("{} repeats {}{}", name_of(later),
                                  repeats.column ? formatted("the address{} of ", in_column) : "",
                                  name_of(first)));
  }
  if (repeats.count > sentences.size())
    sentences.push_back(formatted("{} rows in all are repeats{}", repeats.count, in_column));
  if (repeats.is_partial) {
    sentences.push_back(
        formatted("repeats were sought only among the first {} rows", RowLedger::kMostCompared));
  }
  return sentences;
}

void warn_about_rows(RowLedger& rows, const Dataset& dataset, Events& events) {
  for (const RowLedger::Repeats& repeats : rows.repeats()) {
    for (const std::string& sentence : describe_repeats(repeats, dataset.names, "line"))
      events.warn(formatted("{}: warning: {}", display_name(dataset), sentence));
  }
  if (const auto place = rows.first_of_several_lines()) {
    events.warn(
        formatted("{}: warning: the row of line {} goes on over further lines, as others may; "
                  "check that no stray quote has joined rows",
                  display_name(dataset.names[place->part]), place->line));
  }
}

}  // namespace vkmr
