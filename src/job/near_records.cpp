#include "job/near_records.hpp"

#include "base/bytes.hpp"

namespace vkmr {

void throw_near_record(const Error& error, RecordEnd difference) {
  constexpr std::array<std::string_view, 4> kWordings{
      "without the CR at its end", "without the line end at its end", "with a CR at its end",
      "with an LF at its end"};
  const std::string_view wording = kWordings[static_cast<std::size_t>(difference)];
  throw with_hint(
      Error(error.kind(), formatted("{}; but the tree has the record {}", error.what(), wording)),
      difference == RecordEnd::missing_lf ? "a shell strips that, so use --record-file" : "");
}

std::vector<NearRecord> near_records(std::string_view record) {
  if (record.size() > kMiB) return {};
  const auto without = [&](std::size_t count) {
    return std::string(record.substr(0, record.size() - count));
  };
  std::vector<NearRecord> nearby{{RecordEnd::missing_cr, without(0) + '\r'},
                                 {RecordEnd::missing_lf, without(0) + '\n'}};
  if (record.ends_with('\r')) nearby.push_back({RecordEnd::extra_cr, without(1)});
  if (record.ends_with('\n')) nearby.push_back({RecordEnd::extra_line_end, without(1)});
  if (record.ends_with("\r\n")) nearby.push_back({RecordEnd::extra_line_end, without(2)});
  return nearby;
}

}  // namespace vkmr
