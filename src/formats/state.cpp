#include "formats/state.hpp"

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/text_file.hpp"
#include "hash/sha256/stream.hpp"
#include "schemes/table.hpp"
#include "spec/options.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kSignature = "vkmr-state";
constexpr std::uint64_t kStateVersion = 3;

std::uint64_t version_of(Lines lines) {
  if (const auto version = parse_unsigned(lines.value_of(kSignature).value_or(""))) return *version;
  throw InputError("not a vkmr state");
}

/// Verifies the checksum, and returns the lines before it as vkmr wrote them.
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

/// Reads the first lines of a state that does not know its options, and returns what they imply.
Spec parse_kind_of_tree(Lines& lines) {
  Spec spec{.scheme = &scheme_named(lines.field("scheme"))};
  if (order_named(lines.field("order")) == ByteOrder::display) spec.encoding = Encoding::txid;
  if (const auto tree = lines.value_of("tree")) {
    if (*tree != "witness" || spec.encoding != Encoding::txid)
      throw InputError("'tree' is not that of a block's witnesses");
    spec.encoding = Encoding::wtx;
  }
  return spec;
}

SavedState parse_body(Lines lines) {
  const std::uint64_t version = version_of(lines);
  lines.next();
  const auto options = version > 2 ? lines.value_of("options") : std::nullopt;
  const Spec spec = options ? parse_spec_words(*options) : parse_kind_of_tree(lines);
  spec.scheme->require_records("states");
  if (spec.holds_all_leaves()) throw InputError("a sorted tree has no states");
  const std::uint64_t begin = lines.number_field("begin");
  const std::uint64_t end = lines.number_field("end");
  const bool mutated = lines.flag_field("mutated");

  const auto tail = version > 2 && mutated ? lines.value_of("tail") : std::nullopt;
  if (tail && tail != "equal" && tail != "distinct")
    throw InputError("'tail' is not equal or distinct");
  // Version 2 also wrote this for a last line without its end, and does not say if it has chunks.
  const auto last = version > 1 ? lines.value_of("last") : std::nullopt;
  if ((last || version == 2) && last != "unfinished") throw InputError("'last' is not unfinished");

  AuditedLog log;
  if (version > 2 && lines.value_of("origin"))
    log.checkpoint = text_of(from_base64(lines.field("checkpoint")));
  if (const auto first = version > 2 ? lines.value_of("start") : std::nullopt)
    log.first_checked = within(parse_unsigned(*first), 0, end);

  std::vector<Digest> digests;
  while (!lines.done()) digests.push_back(parse_digest(lines.field("subtree")));
  CompactRange range(*spec.scheme, begin, end, digests, mutated);
  if (tail) range.set_ends_in_equal_pair(tail == "equal");
  return {range, spec, options.has_value(), last && spec.chunk_size, 0, log};
}

}  // namespace

std::string checksum_of(std::string_view text) {
  return format_digest(sha256::hash(bytes_of(text)));
}

std::string format_state(const SavedState& state) {
  const CompactRange& range = state.range;
  std::string body = formatted("{} {}\n", kSignature, kStateVersion);
  body += state.knows_options
              ? formatted("options {}\n", spec_words(state.spec))
              : formatted("scheme {}\norder {}\n{}", range.scheme().name, order_name(state.order()),
                          state.is_witness_tree() ? "tree witness\n" : "");
  body += formatted("begin {}\nend {}\nmutated {}\n", range.begin(), range.end(), range.mutated());
  if (const RepeatedTail tail = range.ends_in_equal_pair();
      range.mutated() && tail != RepeatedTail::unknown)
    body += formatted("tail {}\n", tail == RepeatedTail::yes ? "equal" : "distinct");
  if (state.ends_in_short_chunk) body += "last unfinished\n";
  if (const std::string& checkpoint = state.log.checkpoint; !checkpoint.empty()) {
    body += formatted("origin {}\ncheckpoint {}\n",
                      printable(start_of(checkpoint.substr(0, checkpoint.find('\n')), kKiB)),
                      to_base64(bytes_of(checkpoint)));
  }
  if (state.log.first_checked > 0) body += formatted("start {}\n", state.log.first_checked);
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
  return at_place("damaged state", [&] { return parse_body(Lines(checked_body(lines))); });
}

bool claims_to_be_state(std::string_view text) {
  return Lines(text).value_of(kSignature).has_value();
}

}  // namespace vkmr
