#include "formats/saved_tree.hpp"

#include <algorithm>

#include "formats/manifest.hpp"

namespace vkmr {
namespace {

/// Works out CompactRange::ends_in_equal_pair(), which a tree's head does not store.
bool ends_in_equal_pair(const CheckedTiles& tiles) {
  const NodeFinder node = tiles.nodes();
  // The first pair of a level does not count: without its second half it would be the root.
  std::uint64_t width = tiles.range().end();
  for (unsigned level = 0; width % 2 == 0 && width > 2; ++level, width /= 2) {
    if (node({level, width - 2}) == node({level, width - 1})) return true;
  }
  return false;
}

class FileOfTree final : public ExpectedFiles {
 public:
  explicit FileOfTree(const SavedTree& tree)
      : ExpectedFiles(tree.head().spec.chunk_size), tree_(tree) {
    if (tree.head().size > kMaxLeaves / chunk_size().value())
      throw InputError("{}: damaged tree: no file is that large", printable(tree.name()));
  }

  [[nodiscard]] std::optional<ExpectedFile> file_after(const ExpectedFile* file) const override {
    if (file != nullptr) return std::nullopt;
    const TreeHead& head = tree_.head();
    return ExpectedFile::of_chunks(head.size, *chunk_size(), head.ends_within_record,
                                   head.short_chunk_size);
  }

  void read_leaves(const ExpectedFile& /*file*/, std::uint64_t first,
                   std::span<Digest> leaves) const override {
    const NodeFinder node = tree_.tiles().nodes();
    for (Digest& leaf : leaves) leaf = node({0, first++});
  }

 private:
  const SavedTree& tree_;
};

}  // namespace

SavedTree::SavedTree(std::string name, os::File file)
    : name_(std::move(name)),
      file_(std::move(file)),
      head_(at_place(name_, [&] { return read_head(); })),
      tiles_(*this, *head_.spec.scheme, head_.size, head_.root) {}

std::unique_ptr<SavedTree> SavedTree::open(const std::string& path) {
  return std::make_unique<SavedTree>(path, at_place(path, [&] { return os::File::open(path); }));
}

std::unique_ptr<SavedTree> SavedTree::copy_of(const std::string& name, ByteStream& stream) {
  os::File copy = at_place(name, [&] {
    const TreeHead head = parse_tree_head(stream.look_ahead(kTreeHeadSize));
    os::File file = os::File::temporary();
    stream.read_count(head.file_size(),
                      [&](Bytes piece) { os::on_temporary_file([&] { file.write(piece); }); });
    return file;
  });
  return std::make_unique<SavedTree>(name, std::move(copy));
}

TreeHead SavedTree::read_head() const {
  const auto read_start = [&] {
    std::vector<std::uint8_t> start(kTreeHeadSize);
    start.resize(file_.read_at(0, start));
    return start;
  };
  // A read may see half of a write that is under way.
  std::vector<std::uint8_t> start = read_start();
  for (auto again = read_start(); again != start; again = read_start()) start = again;

  TreeHead head = parse_tree_head(text_of(start));
  if (const std::uint64_t size = file_.version().value().size; size < head.file_size()) {
    throw InputError("damaged tree: it is cut short, at {} of {} bytes", size, head.file_size());
  }
  return head;
}

SavedState SavedTree::state() const {
  std::vector<Digest> digests;
  for (const Subtree& subtree : tiles_.range().subtrees()) digests.push_back(subtree.digest);
  CompactRange range(*head_.spec.scheme, 0, head_.size, digests, head_.mutated);
  if (head_.mutated) range.set_ends_in_equal_pair(ends_in_equal_pair(tiles_));
  return {range, head_.spec, true, head_.ends_within_record && head_.spec.chunk_size,
          head_.short_chunk_size};
}

std::unique_ptr<ExpectedFiles> SavedTree::files() const {
  if (head_.manifest) {
    auto manifest = std::make_unique<Manifest>(name_, file_, head_);
    manifest->check();
    return manifest;
  }
  const bool is_of_chunks = head_.spec.chunk_size && !head_.spec.lists_folders;
  return is_of_chunks ? std::make_unique<FileOfTree>(*this) : nullptr;
}

void SavedTree::scan_leaves(std::uint64_t count, unsigned threads, const LeafTaker& take) const {
  std::atomic<std::uint64_t> sum = 0;
  read_leaves_in_order(
      head_.size, threads,
      [&](std::uint64_t first, std::span<Digest> leaves) {
        for_each_stretch({0, first}, room_of_digests(leaves),
                         std::bind_front(&SavedTree::read_bytes, this));
        sum += sum_of_fingerprints(leaves);
      },
      count, take);
  if (sum != head_.leaf_sum)
    throw InputError("{}: damaged tree: the checksum of its leaves does not match",
                     printable(name_));
}

void SavedTree::copy_tiles(const std::function<void(std::uint64_t offset, Bytes)>& write) const {
  const std::uint64_t end = tree_file_size(head_.size);
  std::vector<std::uint8_t> piece;
  for (std::uint64_t offset = kTreeHeadSize; offset < end; offset += piece.size()) {
    piece.resize(static_cast<std::size_t>(std::min<std::uint64_t>(end - offset, 256 * kKiB)));
    read_bytes(offset, piece);
    write(offset, piece);
  }
}

void SavedTree::read_bytes(std::uint64_t offset, MutableBytes into) const {
  at_place(name_, [&] {
    if (file_.read_at(offset, into) < into.size())
      throw InputError("it was cut short while it was read");
  });
}

void SavedTree::read(TileId tile, std::span<Digest> nodes) const {
  read_bytes(offset_of_node({tile.level, tile.index * kTileWidth}), room_of_digests(nodes));
}

void SavedTree::refuse(std::optional<TileId> tile) const {
  if (!tile)
    throw InputError("{}: damaged tree: its hashes do not lead to its root", printable(name_));
  const NodeId top = tile->top();
  throw InputError("{}: damaged tree: the hashes for indexes {} to {} do not lead to its root",
                   printable(name_), top.index << top.level, ((top.index + 1) << top.level) - 1);
}

}  // namespace vkmr
