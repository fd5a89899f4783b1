#include <algorithm>

#include "base/block_printer.hpp"
#include "cli/change_report.hpp"
#include "cli/console.hpp"
#include "cli/operations.hpp"
#include "cli/requests.hpp"
#include "job/diff.hpp"

namespace vkmr::cli {
namespace {

void print_ranges_as_json(DiffResult& result, BlockPrinter& out) {
  for (std::uint64_t position = 0; position < result.comparison.count; ++position) {
    const auto [begin, end] = result.comparison.at(position);
    out.add(formatted(R"({{"old":[{},{}],"new":[{},{}])", begin.in_old, end.in_old, begin.in_new,
                      end.in_new));
    if (result.files) {
      // One file has a range of bytes for each range of chunks.
      const FileChange& file = result.files->files.front();
      const ByteRange range = file.bytes.at(position);
      out.add(formatted(R"(,"change":"{}","bytes":[[{},{}]])", name_of(file.change), range.begin,
                        range.end));
    }
    out.add("}\n");
  }
}

/// As `diff` writes lines [begin, end): an empty range is the line before it.
std::string range_from_one(std::uint64_t begin, std::uint64_t end) {
  return end - begin > 1 ? formatted("{},{}", begin + 1, end) : std::to_string(end);
}

/// Prints `count` records from the one at `first` on, if the side has any to show.
void print_records(TextSpool* records, std::uint64_t first, std::uint64_t count, char mark,
                   BlockPrinter& out) {
  for (std::uint64_t i = 0; records != nullptr && i < count; ++i) {
    std::string line{mark, ' '};
    records->append_to(line, first + i);
    out.add(line += '\n');
  }
}

/// In the manner of `diff`, and with a count at the end.
void print_differences(DiffResult& result, BlockPrinter& out) {
  Comparison& comparison = result.comparison;
  std::uint64_t changed = 0;
  std::uint64_t deleted = 0;
  std::uint64_t inserted = 0;
  for (std::uint64_t position = 0; position < comparison.count; ++position) {
    const auto [begin, end] = comparison.at(position);
    const std::uint64_t old_count = end.in_old - begin.in_old;
    const std::uint64_t new_count = end.in_new - begin.in_new;
    const std::uint64_t both = std::min(old_count, new_count);
    const char one_sided = old_count > 0 ? 'd' : 'a';
    out.add(formatted("{}{}{}\n", range_from_one(begin.in_old, end.in_old),
                      both > 0 ? 'c' : one_sided, range_from_one(begin.in_new, end.in_new)));
    print_records(result.old_records.get(), changed + deleted, old_count, '<', out);
    if (both > 0 && result.old_records && result.new_records) out.add("---\n");
    print_records(result.new_records.get(), changed + inserted, new_count, '>', out);
    changed += both;
    deleted += old_count - both;
    inserted += new_count - both;
  }
  out.add(formatted("{}: {} changed, {} deleted, {} inserted\n",
                    counted(comparison.count, "difference"), counted(changed, "record"), deleted,
                    inserted));
}

}  // namespace

Failure run_diff(const Arguments& arguments, const Context& context) {
  const bool is_for_people = !arguments.has("--status") && !arguments.has("--json");
  DiffResult result =
      diff({arguments.text("--diff").value(), inputs_in(arguments), is_for_people}, context);
  if (!result.has_differences()) return std::nullopt;
  if (arguments.has("--status")) return ErrorKind::mismatch;

  BlockPrinter out(print);
  if (is_for_people) {
    result.files ? print_changes(*result.files, out) : print_differences(result, out);
  } else {
    result.comparison.count > 0 ? print_ranges_as_json(result, out)
                                : print_changes_as_json(*result.files, out);
  }
  out.flush();
  return ErrorKind::mismatch;
}

}  // namespace vkmr::cli
