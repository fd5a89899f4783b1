#include "job/trust.hpp"

#include "job/inputs.hpp"
#include "os/folder.hpp"

namespace vkmr {
namespace {

[[noreturn]] void refuse_several_lines() {
  throw with_hint(InputError("it has more than one line"), "give the line that you mean");
}

TrustedRoot parse_trusted_root(std::string_view text) {
  text = trimmed(without_mark(text));
  // The start of one line and the end of another would pass as a line.
  if (text.find_first_of("\r\n") != std::string_view::npos) refuse_several_lines();
  return text.find(' ') != std::string_view::npos ? TrustedRoot::of(parse_check_line(text))
                                                  : TrustedRoot{parse_typed_digest(text)};
}

TrustedRoot load_trusted_root(const std::string& path) {
  std::optional<TrustedRoot> found;
  for_each_line(path, [&](std::string_view line, std::uint64_t number) {
    if (trimmed(line).empty() || line.starts_with('#')) return;
    if (found) refuse_several_lines();
    found = at_place(formatted("line {}", number), [&] { return parse_trusted_root(line); });
  });
  if (!found) throw InputError("{}: it has no root", printable(path));
  return *found;
}

void refuse_ambiguous_root(const CompactRange& tree, LeafEvidence leaves) {
  const RepeatedTail tail = tree.repeated_tail();
  if (tail == RepeatedTail::no && leaves != LeafEvidence::may_be_nodes) return;
  std::string_view cause = "these records of 64 bytes may be the inner nodes of a longer list";
  if (tail == RepeatedTail::yes) cause = "the last records repeat those before them";
  if (tail == RepeatedTail::unknown) cause = "the last records may repeat those before them";
  throw with_hint(
      MismatchError("the root matches, but in Bitcoin's tree that does not fix the length, and {}",
                    cause),
      "check against a line from --tag, which has the number of records, or use --scheme rfc6962 "
      "for new roots; --scheme bitcoin accepts the risk");
}

}  // namespace

TrustedRoot TrustedRoot::parse(std::string_view text) { return parse_trusted_root(text); }

TrustedRoot TrustedRoot::read(const std::string& text) {
  // A root is never taken for a name, so no file that is named after one can stand in for it.
  try {
    return parse_trusted_root(text);
  } catch (const Error& error) {
    if (text.find(") = ") != std::string::npos || text.find('\n') != std::string::npos) throw;
    if (os::kind_at(text) != os::EntryKind::missing) return load_trusted_root(text);
    throw InputError("there is no such file, and it is not a root or a tagged line: {}",
                     error.what());
  }
}

GivenSpec TrustedRoot::with_options(const GivenSpec& given) const {
  if (!tag) return given;
  return GivenSpec(at_place("the tagged line", [&] { return given.continuing(tag->spec); }));
}

std::optional<std::uint64_t> TrustedRoot::size_or(std::optional<std::uint64_t> given) const {
  if (!tag) return given;
  if (given.value_or(tag->records) != tag->records) {
    throw MismatchError("wrong size: the tagged line is for {}, not {}",
                        counted(tag->records, "record"), *given);
  }
  return tag->records;
}

void hold_to(const TrustedRoot& trusted, const BuiltTree& tree, const Grounds& grounds) {
  const SavedState& state = tree.state;
  if (!tree.root) throw InputError("--expect needs a whole tree, and this is a shard");
  if (const Digest wanted = in_order(trusted.root, state.order()); wanted != *tree.root) {
    const bool is_reversed = in_order(wanted, ByteOrder::display) == *tree.root;
    throw WrongRootError("the root is {}, not {}{}", state.shown(*tree.root), state.shown(wanted),
                         is_reversed ? ", which is the same in the other byte order" : "");
  }
  if (!trusted.tag) {
    if (state.spec.scheme->blocks && grounds.leaves == LeafEvidence::may_be_nodes) {
      throw with_hint(
          MismatchError(
              "the root matches, but these 64 bytes may be the top two nodes of a longer file"),
          "check against a tagged line, which has the number of blocks");
    }
    if (!grounds.knows_scheme_or_size) refuse_ambiguous_root(state.range, grounds.leaves);
    return;
  }

  if (trusted.tag->records != tree.records)
    throw WrongRootError("it has {}, not {}", counted(tree.records, "record"),
                         trusted.tag->records);
  // No root covers the options that a stored tree states.
  const SpecOption* const option = first_difference(state.spec, trusted.tag->spec);
  if (option != nullptr && (state.knows_options || option->word == "scheme")) {
    throw MismatchError("it was saved {}, and the tagged line was made {}",
                        describe_option(*option, state.spec),
                        describe_option(*option, trusted.tag->spec));
  }
}

std::uint64_t prefix_size_of(const TrustedRoot& trusted) {
  if (!trusted.tag)
    throw InputError("--prefix needs the number of records, so give a line from --tag");
  return trusted.tag->records;
}

void check_tree_or_prefix(const BuiltTree& tree, const std::string& name, Events& events,
                          const std::function<void(const BuiltTree&)>& check) {
  if (!tree.prefix) return at_place(name, [&] { check(tree); });
  const std::uint64_t size = tree.prefix->end();
  try {
    check({{*tree.prefix, tree.state.spec}, size, tree.prefix->root()});
  } catch (MismatchError& error) {
    error.add_place(formatted("{}: its first {}", name, counted(size, "record")));
    if (tree.state.spec.chunk_size && !tree.state.spec.lists_folders)
      error.set_hint("a last chunk that was short cannot match once the file has grown");
    throw;
  }
  events.note(formatted("{}: it begins with the expected {}, and has {} more", name,
                        counted(size, "record"), tree.records - size));
}

void refuse_line_without_size(const CompactRange& tree) {
  if (tree.repeated_tail() != RepeatedTail::yes) return;
  throw with_hint(
      InputError("the last records repeat those before them, so a shorter file has the same "
                 "root in Bitcoin's tree (CVE-2012-2459)"),
      "use --tag or --scheme rfc6962; --scheme bitcoin prints the line anyway");
}

std::optional<std::string> repeated_tail_warning(const BuiltTree& tree) {
  const RepeatedTail tail = tree.root ? tree.state.range.repeated_tail() : RepeatedTail::no;
  if (tail == RepeatedTail::no) return std::nullopt;
  return formatted("warning: {} the same root (CVE-2012-2459); --scheme rfc6962 has no such lists",
                   tail == RepeatedTail::yes
                       ? "the last records repeat those before them, so a shorter list has"
                       : "some records repeat, and if they are the last, a shorter list has");
}

}  // namespace vkmr
