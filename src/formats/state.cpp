#include "formats/state.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/names.hpp"
#include "formats/text_file.hpp"
#include "hash/sha256/messages.hpp"
#include "schemes/table.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kSignature = "vkmr-state";
/// It only adds the line `last unfinished`. A state without that is written as version 1.
constexpr std::uint64_t kStateVersion = 2;

std::uint64_t version_of(Lines lines) {
  if (const auto version = parse_unsigned(lines.value_of(kSignature).value_or(""))) return *version;
  throw InputError("not a vkmr state");
}

/// The lines before the checksum, as they were written, once they have been held to it.
std::string checked_body(Lines lines) {
  std::string body;
  while (!lines.done()) {
    if (const auto stated = lines.value_of("checksum")) {
      if (!lines.done()) throw InputError("text follows the checksum");
      if (*stated != checksum_of(body)) throw InputError("the checksum does not match");
      return body;
    }
    if (const std::string_view line = lines.next(); !line.empty()) body.append(line) += '\n';
  }
  throw InputError("the checksum is missing");
}

SavedState parse_body(Lines lines) {
  const std::uint64_t version = version_of(lines);
  lines.next();
  const Scheme& scheme = scheme_named(lines.field("scheme"));
  if (scheme.shape != Shape::levels) throw InputError("the {} scheme has no states", scheme.name);
  const ByteOrder order = order_named(lines.field("order"));
  const auto tree = lines.value_of("tree");
  if (tree && *tree != "witness") throw InputError("'tree' is not witness");
  const std::uint64_t begin = lines.number_field("begin");
  const std::uint64_t end = lines.number_field("end");
  const bool mutated = lines.flag_field("mutated");
  const bool is_unfinished = version > 1 && lines.value_of("last") == "unfinished";
  if (version > 1 && !is_unfinished) throw InputError("'last' is not unfinished");
  std::vector<Digest> digests;
  while (!lines.done()) digests.push_back(parse_digest(lines.field("subtree")));
  return {CompactRange(scheme, begin, end, digests, mutated), order, tree.has_value(),
          is_unfinished};
}

}  // namespace

std::string checksum_of(std::string_view text) {
  return format_digest(sha256::hash(bytes_of(text)));
}

bool has_large_last_subtree(const CompactRange& range) {
  constexpr unsigned kLeastLevel = 16;
  return !range.subtrees().empty() && range.subtrees().back().level >= kLeastLevel;
}

std::string format_state(const SavedState& state) {
  const CompactRange& range = state.range;
  const bool is_unfinished = state.ends_within_record && has_large_last_subtree(range);
  std::string body =
      formatted("{} {}\nscheme {}\norder {}\n{}begin {}\nend {}\nmutated {}\n", kSignature,
                is_unfinished ? kStateVersion : 1, range.scheme().name, order_name(state.order),
                state.witness ? "tree witness\n" : "", range.begin(), range.end(), range.mutated());
  if (is_unfinished) body += "last unfinished\n";
  for (const Subtree& subtree : range.subtrees()) {
    body += formatted("subtree {}\n", format_digest(subtree.digest));
  }
  return formatted("{}checksum {}\n", body, checksum_of(body));
}

SavedState parse_state(std::string_view text) {
  const Lines lines(text);
  // The version comes first: a later one may have another size or checksum.
  check_version("state", version_of(lines), kStateVersion);
  check_size(text, kMaxStateSize, "state");
  return at_place(version_of(lines) == 1 ? "damaged state" : "damaged state of version 2",
                  [&] { return parse_body(Lines(checked_body(lines))); });
}

SavedState load_state(const std::string& path) {
  return at_place(path, [&] { return parse_state(read_up_to(path, kMaxStateSize)); });
}

bool claims_to_be_state(std::string_view text) {
  return Lines(text).value_of(kSignature).has_value();
}

}  // namespace vkmr
