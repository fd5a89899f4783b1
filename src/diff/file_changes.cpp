#include "diff/file_changes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace vkmr {

void FileChange::add_chunks(std::uint64_t first, std::uint64_t end, std::uint64_t chunk_size) {
  if (first >= end) return;
  if (bytes.empty() || bytes.back().end != first * chunk_size)
    bytes.push_back({first * chunk_size});
  bytes.back().end = std::min(end * chunk_size, std::max(expected.size, found_size));
}

void FileChange::note_if_incomplete(std::uint64_t chunk_size) {
  const std::uint64_t whole = found_size - found_size % chunk_size;
  // Of a file that is shorter than one chunk, nothing is known to be right.
  const bool is_right_so_far =
      !bytes.empty() && bytes.front().begin == whole && (whole > 0 || found_size == 0);
  const std::uint64_t least_size =
      expected.has_unknown_end ? expected.size - chunk_size + 1 : expected.size;
  if (is_right_so_far && found_size < least_size) change = Change::incomplete;
}

ExpectedFile FileComparer::take_expected() {
  ++position_.in_old;
  return *std::exchange(next_, expected_.file_after(&*next_));
}

void FileComparer::add_missing() {
  const IndexPair position = position_;
  FileChange& missing =
      changes_.files.emplace_back(FileChange{Change::missing, take_expected(), 0, 0, position});
  expects_data_ = expects_data_ || missing.expected.size > 0;
  missing.add_chunks(0, missing.expected.chunks(changes_.chunk_size),
                     changes_.chunk_size.value_or(1));
}

void FileComparer::on_file(const FolderFile& file) {
  end_file();
  const std::optional<std::uint64_t> chunk_size = changes_.chunk_size;
  changes_.sum_of_stamps += file.stamp;
  while (!is_one_file_ && next_ && next_->path < file.path) add_missing();

  const bool is_expected = next_ && (is_one_file_ || next_->path == file.path);
  FileChange found{is_expected ? Change::changed : Change::added,
                   {{file.path}},
                   file.size,
                   file.stamp,
                   position_};
  ++position_.in_new;
  if (is_expected) found.expected = take_expected();
  const ExpectedFile& expected = found.expected;
  const bool is_comparable = is_expected && expected.is_link == file.is_link;
  const std::uint64_t compared =
      is_comparable ? std::min(expected.chunks(chunk_size), file.chunks(chunk_size)) : 0;
  has_data_ = has_data_ || file.chunks(chunk_size) > compared;
  expects_data_ = expects_data_ || expected.chunks(chunk_size) > compared;
  if (is_comparable && file.has_chunks(chunk_size)) {
    open_ = std::move(found);
    leaves_ = 0;
  } else if (is_comparable && expected.digest == file.digest) {
    has_match_ = true;
  } else {
    found.add_chunks(0, std::max(expected.chunks(chunk_size), file.chunks(chunk_size)),
                     chunk_size.value_or(1));
    changes_.files.push_back(std::move(found));
  }
}

void FileComparer::on_leaves(std::span<const Digest> leaves) {
  if (!open_) return;
  constexpr std::uint64_t kLeavesAtOnce = 4096;
  const std::uint64_t count = open_->expected.chunks(changes_.chunk_size);
  while (!leaves.empty() && leaves_ < count) {
    wanted_.resize(static_cast<std::size_t>(
        std::min<std::uint64_t>({leaves.size(), count - leaves_, kLeavesAtOnce})));
    expected_.read_leaves(open_->expected, leaves_, wanted_);
    for (std::size_t i = 0; i < wanted_.size(); ++i, ++leaves_)
      compare_chunk(wanted_[i], leaves[i]);
    leaves = leaves.subspan(wanted_.size());
  }
}

void FileComparer::compare_chunk(const Digest& wanted, const Digest& found) {
  const ExpectedFile& expected = open_->expected;
  const std::uint64_t end = (leaves_ + 1) * *changes_.chunk_size;
  if (wanted != found) {
    open_->add_chunks(leaves_, leaves_ + 1, *changes_.chunk_size);
  } else if (std::min(end, expected.size) != std::min(end, open_->found_size) &&
             !expected.has_unknown_end) {
    // The root covers the last chunk, but not the size that the tree states for it.
    throw InputError("the tree is damaged: the size of {} does not fit its hashes",
                     expected.path.empty() ? "its file" : printable(expected.path));
  }
  if (scheme_ == nullptr || has_match_) return;
  const bool is_data = !is_zeros(found, open_->found_size);
  has_data_ = has_data_ || is_data;
  expects_data_ = expects_data_ || !is_zeros(wanted, expected.size);
  if (wanted == found) (is_data ? has_match_ : has_match_of_zeros_) = true;
}

bool FileComparer::is_zeros(const Digest& leaf, std::uint64_t file_size) {
  const std::uint64_t size =
      std::min(*changes_.chunk_size, file_size - leaves_ * *changes_.chunk_size);
  const auto [known, is_new] = leaves_of_zeros_.try_emplace(size);
  if (is_new)
    known->second = scheme_->leaf(std::vector<std::uint8_t>(static_cast<std::size_t>(size)));
  return leaf == known->second;
}

void FileComparer::end_file() {
  if (!open_) return;
  FileChange file = *std::exchange(open_, std::nullopt);
  const std::uint64_t chunk_size = changes_.chunk_size.value();
  file.add_chunks(leaves_, divide_up(std::max(file.expected.size, file.found_size), chunk_size),
                  chunk_size);
  file.note_if_incomplete(chunk_size);
  if (!file.bytes.empty()) changes_.files.push_back(std::move(file));
}

FileChanges FileComparer::finish() && {
  end_file();
  while (next_) add_missing();
  changes_.is_stranger = has_data_ && !has_match_ && (!has_match_of_zeros_ || expects_data_);
  return std::move(changes_);
}

}  // namespace vkmr
