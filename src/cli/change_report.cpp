#include "cli/change_report.hpp"

#include <array>

#include "cli/json_output.hpp"

namespace vkmr::cli {
namespace {

constexpr std::array<std::string_view, 4> kChangeNames{"missing", "new", "changed", "incomplete"};

}  // namespace

std::string_view name_of(Change change) { return kChangeNames[static_cast<std::size_t>(change)]; }

void print_changes(const FileChanges& changes, BlockPrinter& out) {
  std::array<std::uint64_t, kChangeNames.size()> counts{};
  for (const FileChange& file : changes.files) {
    ++counts[static_cast<std::size_t>(file.change)];
    out.add(formatted("{:<11} {}", name_of(file.change), printable(file.expected.path)));
    if (file.change == Change::incomplete) {
      out.add(formatted(": {} of {}{} bytes are good", file.bytes.front().begin,
                        file.expected.has_unknown_end ? "at most " : "", file.expected.size));
    } else if (file.change == Change::changed) {
      for (const ByteRange& range : file.bytes)
        out.add(formatted("{}{}..{}", &range == file.bytes.data() ? ": bytes " : ", ", range.begin,
                          range.end));
      if (file.found_size != file.expected.size && !file.expected.has_unknown_end)
        out.add(formatted("{} it has {}, not {}", file.bytes.empty() ? ":" : ";",
                          counted(file.found_size, "byte"), file.expected.size));
    }
    out.add("\n");
  }
  std::vector<std::string> totals;
  for (std::size_t i = 0; i < counts.size(); ++i)
    totals.push_back(formatted("{} {}", counts[i], kChangeNames[i]));
  out.add(formatted("{}: {}\n", counted(changes.files.size(), "file"), joined(totals, ", ")));
}

void print_changes_as_json(const FileChanges& changes, BlockPrinter& out) {
  using Pair = std::vector<std::uint64_t>;
  for (const FileChange& file : changes.files) {
    const auto [in_old, in_new] = file.position;
    JsonObject json;
    json.add("old", Pair{in_old, in_old + (file.change == Change::added ? 0 : 1)})
        .add("new", Pair{in_new, in_new + (file.change == Change::missing ? 0 : 1)})
        .add("path", file.expected.path)
        .add("change", name_of(file.change));
    std::vector<Pair> ranges;
    ranges.reserve(file.bytes.size());
    for (const auto [begin, end] : file.bytes) ranges.push_back({begin, end});
    if (changes.chunk_size) json.add("bytes", ranges);
    out.add(json.line());
  }
}

}  // namespace vkmr::cli
