#include "formats/tree_layout.hpp"

#include "formats/state.hpp"
#include "formats/text_file.hpp"
#include "spec/options.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kTreeSignature = "vkmr-tree ";
constexpr std::uint64_t kTreeVersion = 2;
constexpr std::string_view kOptionsKey = "vkmr-tree-options";
constexpr std::string_view kHeadEnd = "vkmr-tree-tiles\n";

std::string_view before_nul(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

}  // namespace

std::string format_tree_head(const TreeHead& head) {
  std::string more;
  if (head.short_chunk_size > 0) more += formatted("last-chunk {}\n", head.short_chunk_size);
  if (const auto& seal = head.manifest)
    more += formatted("manifest {}\nmanifest-sum {}\n", seal->size, format_digest(seal->checksum));
  // Version 2 only adds those lines, and equal trees are equal files.
  const std::string body =
      formatted("{}{}\nrecords {}\nroot {}\nmutated {}\nunfinished {}\nsum {}\n{}", kTreeSignature,
                more.empty() ? 1 : kTreeVersion, head.size, format_digest(head.root), head.mutated,
                head.ends_within_record, head.leaf_sum, more);
  const std::string options = formatted("{} {}\n", kOptionsKey, spec_words(head.spec));
  std::string bytes = formatted("{}checksum {}\n", body, checksum_of(body + options));
  bytes.resize(kTreeCommitSize);
  bytes += options;
  bytes.resize(kTreeHeadSize - kHeadEnd.size());
  return bytes += kHeadEnd;
}

TreeHead parse_tree_head(std::string_view start) {
  if (!claims_to_be_tree(start)) throw InputError("not a saved tree");
  // The version comes first: a later one may have another head.
  Lines lines(before_nul(start));
  const auto version = parse_unsigned(lines.value_of(trimmed(kTreeSignature)).value_or(""));
  if (version) check_version("saved tree", *version, kTreeVersion);
  if (start.size() < kTreeHeadSize) throw InputError("damaged tree: it is cut short");

  const std::string_view commit = before_nul(start.substr(0, kTreeCommitSize));
  const std::string_view options = before_nul(start.substr(kTreeCommitSize));
  const std::string_view body = commit.substr(0, commit.rfind("checksum "));
  if (commit.substr(body.size()) !=
      formatted("checksum {}\n", checksum_of(formatted("{}{}", body, options)))) {
    throw InputError("damaged tree: the checksum of its head does not match");
  }
  TreeHead head{.spec = parse_spec_words(Lines(options).field(kOptionsKey))};
  head.size = lines.number_field("records");
  head.root = parse_digest(lines.field("root"));
  head.mutated = lines.flag_field("mutated");
  head.ends_within_record = lines.flag_field("unfinished");
  head.leaf_sum = lines.number_field("sum");
  if (lines.rest().starts_with("last-chunk "))
    head.short_chunk_size = lines.number_field("last-chunk");
  if (lines.rest().starts_with("manifest "))
    head.manifest = {lines.number_field("manifest"), parse_digest(lines.field("manifest-sum"))};
  const bool fits_options =
      (!head.manifest || (head.spec.lists_folders && head.manifest->size < kMostSavedLeaves)) &&
      (head.short_chunk_size == 0 ||
       (head.ends_within_record && head.short_chunk_size < head.spec.chunk_size));
  if (!fits_options || head.spec.scheme->blocks || head.spec.holds_all_leaves() ||
      head.size > kMostSavedLeaves || format_tree_head(head) != start) {
    throw InputError("damaged tree: its head is not as vkmr writes it");
  }
  return head;
}

bool claims_to_be_tree(std::string_view start) {
  // Text may begin with any words, but it has no NUL.
  const auto has_mark = [&](std::size_t at, std::string_view mark) {
    return start.size() > at && start[at - 1] == '\0' && start.substr(at).starts_with(mark);
  };
  if (has_mark(kTreeCommitSize, kOptionsKey) || has_mark(kTreeHeadSize - kHeadEnd.size(), kHeadEnd))
    return true;
  if (start.starts_with(kTreeSignature) && before_nul(start) != start) return true;
  // What is left of a head that was cut before its first NUL.
  for (std::uint64_t version = 1; version <= kTreeVersion; ++version) {
    const std::string first_words = formatted("{}{}\nrecords ", kTreeSignature, version);
    if (start.starts_with(first_words) ||
        (start.starts_with("vkmr-") && first_words.starts_with(start)))
      return true;
  }
  return false;
}

std::uint64_t TreeHead::file_size() const {
  return tree_file_size(size) + (manifest ? manifest->size : 0);
}

std::uint64_t offset_of_node(NodeId node) {
  // Tiles stand in the order in which their first nodes become complete, and each has room for all.
  const std::uint64_t in_tile = node.index % kTileWidth;
  const std::uint64_t leaves_before = ((node.index - in_tile + 1) << node.level) - 1;
  std::uint64_t tiles_before = 0;
  for (std::uint64_t nodes = leaves_before; nodes > 0; nodes /= kTileWidth) {
    tiles_before += divide_up<std::uint64_t>(nodes, kTileWidth);
  }
  return kTreeHeadSize + (tiles_before * kTileWidth + in_tile) * sizeof(Digest);
}

std::uint64_t tree_file_size(std::uint64_t size) {
  std::uint64_t end = kTreeHeadSize;
  for (unsigned level = 0; size > 0; size /= kTileWidth, level += kTileHeight) {
    end = std::max(end, offset_of_node({level, size - 1}) + sizeof(Digest));
  }
  return end;
}

}  // namespace vkmr
