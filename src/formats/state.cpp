#include "formats/state.hpp"

#include <algorithm>

#include "formats/names.hpp"
#include "formats/text_file.hpp"
#include "sha256/schemes.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kSignature = "vkmr-state";
constexpr std::uint64_t kStateVersion = 1;

std::string checksum(std::string_view body) { return format_digest(sha256::hash(bytes_of(body))); }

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
      if (*stated != checksum(body)) throw InputError("the checksum does not match");
      return body;
    }
    if (const std::string_view line = lines.next(); !line.empty()) body.append(line) += '\n';
  }
  throw InputError("the checksum is missing");
}

std::string_view field(Lines& lines, std::string_view key) {
  if (const auto value = lines.value_of(key)) return *value;
  throw InputError("expected '{}', found '{}'", key, excerpt(lines.next()));
}

std::uint64_t number_field(Lines& lines, std::string_view key) {
  if (const auto number = parse_unsigned(field(lines, key))) return *number;
  throw InputError("'{}' is not a number", key);
}

SavedState parse_body(Lines lines) {
  lines.next();
  const Scheme& scheme = scheme_named(field(lines, "scheme"));
  const ByteOrder order = order_named(field(lines, "order"));
  const auto tree = lines.value_of("tree");
  if (tree && *tree != "witness") throw InputError("'tree' is not witness");
  const std::uint64_t begin = number_field(lines, "begin");
  const std::uint64_t end = number_field(lines, "end");
  const std::string_view mutated = field(lines, "mutated");
  if (mutated != "true" && mutated != "false") throw InputError("'mutated' is not true or false");
  std::vector<Digest> digests;
  while (!lines.done()) digests.push_back(parse_digest(field(lines, "subtree")));
  return {CompactRange(scheme, begin, end, digests, mutated == "true"), order, tree.has_value()};
}

void check_neighbours(const NamedState& left, const NamedState& right) {
  const std::string both = formatted("{} and {}", printable(left.name), printable(right.name));
  const CompactRange& first = left.state.range;
  const CompactRange& second = right.state.range;
  if (first.scheme().id() != second.scheme().id()) {
    throw InputError("mixed schemes: {} are {} and {}", both, scheme_name(first.scheme().id()),
                     scheme_name(second.scheme().id()));
  }
  if (left.state.order != right.state.order) {
    throw InputError("mixed byte orders: {} are in {} and {} order, so their --input differed",
                     both, order_name(left.state.order), order_name(right.state.order));
  }
  if (left.state.witness != right.state.witness) {
    throw InputError("mixed trees: only one of {} was saved with --input wtx", both);
  }
  if (first.end() < second.begin()) {
    throw InputError("gap between {}: no state has the {} from index {}", both,
                     counted(second.begin() - first.end(), "record"), first.end());
  }
  if (first.end() > second.begin()) {
    throw InputError("overlap between {}: one has {} from index {}, the other begins at index {}",
                     both, counted(first.end() - first.begin(), "record"), first.begin(),
                     second.begin());
  }
}

}  // namespace

std::string format_state(const SavedState& state) {
  const CompactRange& range = state.range;
  std::string body =
      formatted("{} {}\nscheme {}\norder {}\n{}begin {}\nend {}\nmutated {}\n", kSignature,
                kStateVersion, scheme_name(range.scheme().id()), order_name(state.order),
                state.witness ? "tree witness\n" : "", range.begin(), range.end(), range.mutated());
  for (const Subtree& subtree : range.subtrees()) {
    body += formatted("subtree {}\n", format_digest(subtree.digest));
  }
  return formatted("{}checksum {}\n", body, checksum(body));
}

SavedState parse_state(std::string_view text) {
  const Lines lines(text);
  // The version comes first: a later one may have another size or checksum.
  check_version("state", version_of(lines), kStateVersion);
  check_size(text, kMaxStateSize, "state");
  return at_place("damaged state", [&] { return parse_body(Lines(checked_body(lines))); });
}

SavedState load_state(const std::string& path) {
  return at_place(path, [&] { return parse_state(read_up_to(path, kMaxStateSize)); });
}

bool claims_to_be_state(std::string_view text) {
  return Lines(text).value_of(kSignature).has_value();
}

SavedState merge_states(std::vector<NamedState> states) {
  // An empty shard sorts before the one that begins where it does.
  const auto bounds = [](const NamedState& named) {
    return std::pair(named.state.range.begin(), named.state.range.end());
  };
  std::stable_sort(states.begin(), states.end(),
                   [&](const NamedState& a, const NamedState& b) { return bounds(a) < bounds(b); });
  SavedState merged = states.at(0).state;
  for (std::size_t i = 1; i < states.size(); ++i) {
    check_neighbours(states[i - 1], states[i]);
    merged.range.append(states[i].state.range);
  }
  return merged;
}

}  // namespace vkmr
