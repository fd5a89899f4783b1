#include "dataset/verity_tree.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <vector>

#include "engines/leaves.hpp"
#include "input/line_source.hpp"

namespace vkmr {
namespace {

/// One run of the engine has at most this many blocks, whose leaves take 8 MiB.
constexpr std::uint64_t kBlocksAtOnce = 1 << 18;
/// This much of a pipe is held for one run. It is a multiple of every block size.
constexpr std::size_t kPipedAtOnce = 16 * kMiB;

/// Some bytes as they are hashed: each block comes after the salt, and zeros fill the last. So no
/// engine has to know about either.
class SaltedBlocks final : public Storage {
 public:
  SaltedBlocks(const Storage& data, std::uint64_t begin, std::uint64_t end,
               std::uint64_t block_size, Bytes salt)
      : data_(data), begin_(begin), end_(end), block_size_(block_size), salt_(salt) {}

  [[nodiscard]] std::uint64_t record_size() const { return salt_.size() + block_size_; }
  [[nodiscard]] std::uint64_t records() const { return divide_up(end_ - begin_, block_size_); }
  [[nodiscard]] std::uint64_t size() const override { return records() * record_size(); }

  void read_at(std::uint64_t offset, MutableBytes into) const override {
    // The data is read in one piece at the end of `into`, and then moves forward to its places.
    const std::uint64_t first = data_before(offset);
    const std::uint64_t last = data_before(offset + into.size());
    MutableBytes data = into.last(static_cast<std::size_t>(last - first));
    const auto present = static_cast<std::size_t>(std::min(last, end_) - std::min(first, end_));
    if (present > 0) data_.read_at(first, data.first(present));
    std::fill(data.data() + present, data.data() + data.size(), std::uint8_t{0});

    for (auto at = static_cast<std::size_t>(offset % record_size()); into.size() > data.size();) {
      const bool is_salt = at < salt_.size();
      const std::size_t count =
          std::min<std::size_t>(into.size(), (is_salt ? salt_.size() : record_size()) - at);
      std::memmove(into.data(), is_salt ? &salt_[at] : data.data(), count);
      into = into.subspan(count);
      data = data.subspan(is_salt ? 0 : count);
      at = (at + count) % record_size();
    }
  }

 private:
  /// The offset in the data that belongs to an offset here.
  [[nodiscard]] std::uint64_t data_before(std::uint64_t offset) const {
    return begin_ + offset / record_size() * block_size_ +
           std::max<std::uint64_t>(offset % record_size(), salt_.size()) - salt_.size();
  }

  const Storage& data_;
  std::uint64_t begin_;
  std::uint64_t end_;
  std::uint64_t block_size_;
  Bytes salt_;
};

class VerityLevels {
 public:
  VerityLevels(const Spec& spec, Engine& engine, VerityFile* hash_file)
      : block_size_(static_cast<std::size_t>(spec.chunk_size.value())),
        salt_(block_prefix(spec)),
        engine_(engine),
        hash_file_(hash_file) {}

  /// Only the last call may end within a block.
  void add_data(const Storage& data, std::uint64_t begin, std::uint64_t end) {
    hash_blocks(0, data, begin, end);
    for (std::size_t level = 0; level < levels_.size(); ++level) pass_whole_blocks_up(level);
  }

  /// The root of no data is zeros.
  Digest root() {
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      std::vector<Digest>& waiting = levels_[level].waiting;
      if (levels_[level].count == 1) return waiting.front();
      waiting.resize(round_up(waiting.size(), block_size_ / sizeof(Digest)));
      pass_whole_blocks_up(level);
    }
    return {};
  }

  RunReport report;

 private:
  struct Level {
    std::uint64_t count = 0;
    /// The hashes that no block has yet.
    std::vector<Digest> waiting;
  };

  void hash_blocks(std::size_t level, const Storage& bytes, std::uint64_t begin,
                   std::uint64_t end) {
    const auto blocks = std::make_shared<SaltedBlocks>(bytes, begin, end, block_size_, salt_);
    LineSource source(ByteInput(blocks), {.chunk_size = blocks->record_size()});
    const HashedLeaves hashes(engine_, source, static_cast<std::size_t>(blocks->records()), report);
    if (level == levels_.size()) levels_.emplace_back();
    std::vector<Digest>& waiting = levels_[level].waiting;
    waiting.insert(waiting.end(), hashes.all().begin(), hashes.all().end());
    levels_[level].count += blocks->records();
  }

  void pass_whole_blocks_up(std::size_t level) {
    std::vector<Digest>& waiting = levels_[level].waiting;
    const std::size_t count = waiting.size() - waiting.size() % (block_size_ / sizeof(Digest));
    if (count == 0) return;
    const Bytes blocks = bytes_of_digests(std::span(waiting).first(count));
    if (hash_file_ != nullptr) hash_file_->append(level, blocks);
    hash_blocks(level + 1, *memory_storage(blocks), 0, blocks.size());
    waiting.erase(waiting.begin(), waiting.begin() + static_cast<std::ptrdiff_t>(count));
  }

  std::size_t block_size_;
  std::vector<std::uint8_t> salt_;
  Engine& engine_;
  VerityFile* hash_file_;
  /// A deque never moves the levels that it has.
  std::deque<Level> levels_;
};

void check_dmverity_size(std::uint64_t size, const Spec& spec) {
  if (spec.scheme->verity() != Verity::dm) return;
  if (size == 0) throw EmptyTreeError(*spec.scheme);
  if (const std::uint64_t rest = size % *spec.chunk_size; rest > 0) {
    throw with_hint(
        InputError(
            "its size is not whole blocks of {}, so dmverity would leave its last {} unprotected",
            *spec.chunk_size, counted(rest, "byte")),
        formatted("pad it with `truncate -s %{}`", *spec.chunk_size));
  }
}

}  // namespace

VerityTree build_verity_tree(ByteInput& input, const Spec& spec, Engine& engine,
                             VerityFile* hash_file) {
  const std::uint64_t block_size = spec.chunk_size.value();
  const Storage* const storage = input.storage();
  ByteStream& stream = input.stream();
  if (storage != nullptr) check_dmverity_size(storage->size(), spec);
  if (hash_file != nullptr)
    hash_file->begin(storage != nullptr ? std::optional(divide_up(storage->size(), block_size))
                                        : std::nullopt);

  VerityLevels levels(spec, engine, hash_file);
  while (!stream.peek().empty()) {
    const std::uint64_t begin = stream.position();
    if (storage != nullptr) {
      const std::uint64_t end = std::min(storage->size(), begin + kBlocksAtOnce * block_size);
      levels.add_data(*storage, begin, end);
      stream.discard(end - begin);
    } else {
      const std::size_t room = stream.source_ended() ? stream.buffered().size() : kPipedAtOnce;
      const BatchBuffer buffer(room);
      const std::size_t size = stream.fill({buffer.data(), room});
      levels.add_data(*memory_storage({buffer.data(), size}), 0, size);
    }
  }
  const std::uint64_t size = stream.position();
  check_dmverity_size(size, spec);

  VerityTree tree{levels.root(), divide_up(size, block_size)};
  if (hash_file != nullptr) hash_file->end(tree.blocks, tree.root);
  if (spec.scheme->verity() == Verity::fs) {
    const std::vector<std::uint8_t> descriptor = fsverity_descriptor(spec, size, tree.root);
    LineSource source(ByteInput(memory_storage(descriptor)), {.chunk_size = descriptor.size()});
    tree.root = HashedLeaves(engine, source, 1, levels.report).all().front();
  }
  tree.report = levels.report;
  return tree;
}

}  // namespace vkmr
