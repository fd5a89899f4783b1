#include "formats/tree_file.hpp"

#include <algorithm>
#include <functional>

#include "formats/tree_layout.hpp"

namespace vkmr {
namespace {

/// Two hard links do not count as the same path: the link that was only resumed must keep its tree.
bool is_same_path(const std::string& path, const std::string& target) {
  return os::is_regular_file(target) && os::lead_to_same_name(path, target);
}

}  // namespace

TreeWriter::TreeWriter(std::string name, const os::File& file, std::uint64_t size,
                       std::uint64_t leaf_sum)
    : LevelSink(kKeptLevels),
      name_(std::move(name)),
      file_(file),
      next_leaf_(size),
      leaf_sum_(leaf_sum),
      flushed_(tree_file_size(size)) {}

void TreeWriter::on_level(NodeId first, std::span<const Digest> nodes) {
  const MutexLock lock(mutex_);
  try {
    first.level == 0 ? add_leaves(first.index, nodes) : write_nodes(first, nodes);
  } catch (InputError& error) {
    error.blame(name_);
    throw;
  }
}

void TreeWriter::add_leaves(std::uint64_t first, std::span<const Digest> leaves) {
  // Leaves that come a second time overrule what a failed device showed.
  if (first < next_leaf_) forget_leaves_from(first);
  if (held_.size() + leaves.size() > kTileWidth) write_held();
  if (leaves.size() > kTileWidth) {
    write_nodes({0, first}, leaves);
  } else {
    held_.insert(held_.end(), leaves.begin(), leaves.end());
  }
  next_leaf_ = first + leaves.size();
  leaf_sum_ += sum_of_fingerprints(leaves);

  // The tiles of level 8 are done by then, so no page is written twice.
  constexpr std::uint64_t kFlushedAtOnce = 16 * kMiB;
  if (offset_of_node({0, first}) >= flushed_ + 2 * kFlushedAtOnce) {
    const std::uint64_t end = offset_of_node({0, first}) - kFlushedAtOnce;
    file_.start_flush(flushed_, end - flushed_);
    flushed_ = end;
  }
}

void TreeWriter::forget_leaves_from(std::uint64_t index) {
  write_held();
  std::vector<Digest> leaves;
  for (std::uint64_t leaf = index; leaf < next_leaf_; leaf += leaves.size()) {
    leaves.resize(
        static_cast<std::size_t>(std::min(kTileWidth - leaf % kTileWidth, next_leaf_ - leaf)));
    const MutableBytes room = room_of_digests(leaves);
    if (file_.read_at(offset_of_node({0, leaf}), room) < room.size())
      throw InputError("it was cut short");
    leaf_sum_ -= sum_of_fingerprints(leaves);
  }
  next_leaf_ = index;
}

void TreeWriter::write_held() {
  write_nodes({0, next_leaf_ - held_.size()}, held_);
  held_.clear();
}

void TreeWriter::write_nodes(NodeId first, std::span<const Digest> nodes) {
  for_each_stretch(first, bytes_of_digests(nodes), std::bind_front(&os::File::write_at, &file_));
}

std::uint64_t TreeWriter::finish(std::uint64_t size, std::uint64_t manifest_size) {
  const MutexLock lock(mutex_);
  if (size != next_leaf_) throw DeviceError("the device did not return every leaf");
  write_held();
  trim_tree_file(file_, size, manifest_size);
  return leaf_sum_;
}

void trim_tree_file(const os::File& file, std::uint64_t size, std::uint64_t manifest_size) {
  const std::uint64_t end = tree_file_size(size);
  file.resize(end + manifest_size);
  const std::vector<Digest> zeros(kTileWidth);
  for (unsigned level = 0; size > 0; size /= kTileWidth, level += kTileHeight) {
    const std::uint64_t next = offset_of_node({level, size - 1}) + sizeof(Digest);
    const auto unused = static_cast<std::size_t>(kTileWidth - 1 - (size - 1) % kTileWidth);
    if (next < end) file.write_at(next, bytes_of_digests(std::span(zeros).first(unused)));
  }
}

TreeFile::TreeFile(std::string path, std::function<void()> before_waiting)
    : Output(std::move(path), std::move(before_waiting)) {
  lock();
}

TreeFile::~TreeFile() {
  try {
    if (old_head_) trim_tree_file(*in_place_, old_head_->size);
  } catch (const std::exception&) {
    // What lies beyond the tree does no harm.
  }
}

void TreeFile::lock() {
  at_place(path_, [&] {
    acquire_lock();
    // A slip such as `--save-tree *.txt` must not cost the data.
    const auto start = os::read_regular_file(target_, kTreeHeadSize);
    if (start && !start->empty() && !claims_to_be_tree(text_of(*start))) {
      throw InputError("it is not a saved tree, so it is not replaced");
    }
  });
}

LevelSink& TreeFile::begin(const SavedTree* earlier, const Spec& spec, bool was_opened_earlier) {
  head_ = earlier != nullptr ? earlier->head() : TreeHead{.spec = spec};
  at_place(path_, [&] {
    if (earlier != nullptr && !was_opened_earlier && !head_.manifest &&
        is_same_path(earlier->name(), target_)) {
      in_place_.emplace(os::File::open_for_update(target_));
      old_head_ = head_;
      return;
    }
    os::check_replaceable(target_);
    draft_.emplace(target_, Bytes{}, os::Durability::survives_power_loss);
  });
  if (earlier != nullptr && draft_) {
    // The leaves are checked now, since a user who has a fresh copy may delete the data.
    earlier->scan_leaves(0, 1, nullptr);
    earlier->copy_tiles([&](std::uint64_t offset, Bytes piece) {
      at_place(path_, [&] { file().write_at(offset, piece); });
    });
  }
  return writer_.emplace(path_, file(), head_.size, head_.leaf_sum);
}

FileSink* TreeFile::begin_manifest() {
  return draft_ ? &manifest_.emplace(path_, file(), head_.spec.chunk_size) : nullptr;
}

void TreeFile::prepare(const SavedState& state) {
  const CompactRange& tree = state.range;

  head_.size = tree.end();
  head_.root = tree.root();
  head_.mutated = tree.mutated();
  head_.ends_within_record = state.ends_in_short_chunk;
  head_.short_chunk_size = state.short_chunk_size;
  head_.manifest = manifest_ ? manifest_->finish().manifest : std::nullopt;
  at_place(path_, [&] {
    head_.leaf_sum = writer_->finish(head_.size, head_.manifest ? head_.manifest->size : 0);
    if (draft_) file().write_at(0, bytes_of(format_tree_head(head_)));
    file().flush_to_disk();
  });
}

void TreeFile::commit(const TreeHead& head) const {
  in_place_->write_at(0, bytes_of(format_tree_head(head)).first(kTreeCommitSize));
  in_place_->flush_to_disk();
}

bool TreeFile::save(const SavedState& /*state*/, const std::function<void()>& next) {
  std::optional<os::Backup> backup;
  const std::optional<TreeHead> old_head = old_head_;
  at_place(path_, [&] {
    if (draft_) {
      backup.emplace(target_);
      return draft_->install();
    }
    // If the file was replaced or changed meanwhile, the new head would not fit its tiles.
    const auto start = os::read_regular_file(target_, kTreeHeadSize);
    if (!start || text_of(*start) != format_tree_head(*old_head) ||
        !os::is_named(*in_place_, target_)) {
      old_head_.reset();
      throw InputError("something else changed it during this run, so it is not extended");
    }
  });
  old_head_.reset();
  const auto commit_and_go_on = [&] {
    if (old_head) at_place(path_, [&] { commit(head_); });
    next();
  };
  run_or_undo(commit_and_go_on, [&] {
    backup ? backup->restore() : commit(*old_head);
    old_head_ = old_head;
  });
  return true;
}

}  // namespace vkmr
