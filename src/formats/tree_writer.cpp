#include "formats/tree_writer.hpp"

#include <algorithm>
#include <functional>

#include "formats/tree_layout.hpp"

namespace vkmr {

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

std::uint64_t TreeWriter::finish(std::uint64_t size) {
  const MutexLock lock(mutex_);
  if (size != next_leaf_) throw DeviceError("the device did not return every leaf");
  write_held();
  trim_tree_file(file_, size);
  return leaf_sum_;
}

void trim_tree_file(const os::File& file, std::uint64_t size) {
  const std::uint64_t end = tree_file_size(size);
  file.resize(end);
  const std::vector<Digest> zeros(kTileWidth);
  for (unsigned level = 0; size > 0; size /= kTileWidth, level += kTileHeight) {
    const std::uint64_t next = offset_of_node({level, size - 1}) + sizeof(Digest);
    const auto unused = static_cast<std::size_t>(kTileWidth - 1 - (size - 1) % kTileWidth);
    if (next < end) file.write_at(next, bytes_of_digests(std::span(zeros).first(unused)));
  }
}

}  // namespace vkmr
