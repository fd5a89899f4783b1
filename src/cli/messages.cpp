#include "cli/messages.hpp"

#include "base/text.hpp"
#include "dataset/named_input.hpp"
#include "input/block.hpp"
#include "input/line_error.hpp"
#include "job/near_records.hpp"
#include "job/states.hpp"

namespace vkmr::cli {
namespace {

template <class Subclass>
const Subclass* as(const Error& error) {
  return dynamic_cast<const Subclass*>(&error);
}

/// What to add to the error's own message.
std::string advice_on(const Error& error) {
  if (const auto* line = as<LineError>(error); line && line->nested_ptr()) {
    try {
      line->rethrow_nested();
    } catch (const Error& origin) {
      return advice_on(origin);
    }
  }
  if (!error.hint().empty()) return "; " + error.hint();
  if (as<LayoutError>(error)) {
    return "; for another coin, or for getblock's JSON, give the txids with --input txid; a node's "
           "blk file is not read, so use `bitcoin-cli getblock HASH 0`";
  }
  if (const auto* header = as<HeaderError>(error)) {
    return formatted("; if that is a header, use --header {}", header->lines);
  }
  if (as<IsFolderError>(error)) return "; -r gives a folder's root";
  if (const auto* nearby = as<NearRecordError>(error);
      nearby && nearby->difference == RecordEnd::missing_lf) {
    return ", which a shell strips: use --record-file";
  }
  return "";
}

}  // namespace

std::string describe(const Error& error) {
  return formatted("{}{}", error.what(), advice_on(error));
}

std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Error& ours) {
    return describe(ours);
  } catch (const std::exception& other) {
    return other.what();
  }
}

std::optional<std::string> describe(const InputChanges& changes, const Spec& format) {
  std::vector<std::string> dropped;
  if (changes.mark.size > 0 && !changes.mark.utf16) dropped.emplace_back("a UTF-8 byte order mark");
  if (changes.dropped_crs > 0)
    dropped.push_back("the CR of " + counted(changes.dropped_crs, "CRLF line end"));
  if (changes.blank_lines > 0) {
    dropped.push_back(
        counted(changes.blank_lines, format.nul_separated ? "empty record" : "blank line"));
  }

  std::vector<std::string> parts;
  if (changes.mark.utf16) parts.emplace_back("converted UTF-16 to UTF-8");
  if (!dropped.empty()) parts.push_back(formatted("dropped {}", joined(dropped, ", ")));
  if (changes.lacks_witnesses)
    parts.emplace_back(
        "it has a witness commitment but no witnesses; only the header's root was checked");
  if (changes.still_packed)
    parts.push_back(
        formatted("hashed {} data without unpacking it", name_of(*changes.still_packed)));
  if (parts.empty()) return std::nullopt;
  return joined(parts, "; ");
}

std::optional<std::string> describe(RepeatedTail tail) {
  if (tail == RepeatedTail::no) return std::nullopt;
  return formatted("warning: {} the same root (CVE-2012-2459); --scheme rfc6962 has no such lists",
                   tail == RepeatedTail::yes
                       ? "the last records repeat those before them, so a shorter list has"
                       : "some records repeat, and if they are the last, a shorter list has");
}

}  // namespace vkmr::cli
