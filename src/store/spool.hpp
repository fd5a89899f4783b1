#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/error.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

namespace vkmr {

/// An array that grows as it is written. What exceeds the memory limit goes to a temporary file,
/// whose failures throw InputError. An item is zero until it is written.
///
/// While everything fits in memory, several threads may read and overwrite different items that
/// have been written before.
template <class Item>
class Spool {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  static constexpr std::size_t kItemsPerPage = 32 * kKiB / sizeof(Item);
  static constexpr std::size_t kPageSize = kItemsPerPage * sizeof(Item);

  explicit Spool(std::size_t memory_limit)
      : most_frames_(std::max<std::size_t>(memory_limit / kPageSize, 1)) {}

  Item at(std::uint64_t position) { return view(position, 1).front(); }
  void set(std::uint64_t position, const Item& item) { write(position, {&item, 1}); }

  /// Up to `most` items from `position` to the end of its page, valid until the next call.
  std::span<const Item> view(std::uint64_t position, std::size_t most) {
    return part(position, most, false);
  }

  void read(std::uint64_t position, std::span<Item> items) {
    for (std::size_t done = 0; done < items.size();) {
      const std::span<const Item> some = view(position + done, items.size() - done);
      std::copy(some.begin(), some.end(), &items[done]);
      done += some.size();
    }
  }

  void write(std::uint64_t position, std::span<const Item> items) {
    for (std::size_t done = 0; done < items.size();) {
      const std::span<Item> room = part(position + done, items.size() - done, true);
      std::copy_n(&items[done], room.size(), room.begin());
      done += room.size();
    }
  }

 private:
  /// The memory for one page. Page p can only be in frame p % most_frames_.
  struct Frame {
    std::optional<std::uint64_t> page;
    bool is_unsaved = false;
    /// Grows as it is used, so that a short array touches little memory.
    std::vector<Item> items;

    MutableBytes whole_page() {
      items.resize(kItemsPerPage);
      return {reinterpret_cast<std::uint8_t*>(items.data()), kPageSize};
    }
  };

  std::span<Item> part(std::uint64_t position, std::size_t most, bool is_written) {
    const std::uint64_t page = position / kItemsPerPage;
    const auto place = static_cast<std::size_t>(page < most_frames_ ? page : page % most_frames_);
    if (frames_.size() <= place) frames_.resize(place + 1);
    Frame& frame = frames_[place];
    if (frame.page != page) os::on_temporary_file([&] { load(page, frame); });
    if (is_written && !frame.is_unsaved) frame.is_unsaved = true;

    const auto first = static_cast<std::size_t>(position % kItemsPerPage);
    const std::size_t count = std::min(most, kItemsPerPage - first);
    if (frame.items.size() < first + count) frame.items.resize(first + count);
    return std::span(frame.items).subspan(first, count);
  }

  void load(std::uint64_t page, Frame& frame) {
    if (file_ && owner_ != os::process_id())
      throw InputError("the hashes in it belong to the process from which this one was forked");
    if (frame.is_unsaved) {
      if (!file_) {
        file_.emplace(os::File::temporary());
        owner_ = os::process_id();
      }
      file_->write_at(*frame.page * kPageSize, frame.whole_page());
      pages_in_file_ = std::max(pages_in_file_, *frame.page + 1);
      frame.is_unsaved = false;
    }
    frame.items.clear();
    frame.items.reserve(kItemsPerPage);
    frame.page = page;
    if (page < pages_in_file_ && file_->read_at(page * kPageSize, frame.whole_page()) != kPageSize)
      throw InputError("a file in it has shrunk");
  }

  std::size_t most_frames_;
  std::vector<Frame> frames_;
  std::optional<os::File> file_;
  std::uint64_t owner_ = 0;
  std::uint64_t pages_in_file_ = 0;
};

/// A list of texts, in bounded memory.
class TextSpool {
 public:
  explicit TextSpool(std::size_t memory_limit) : ends_(memory_limit / 8), bytes_(memory_limit) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  void push_back(std::string_view text) {
    bytes_.write(end_, text);
    end_ += text.size();
    ends_.set(++size_, end_);
  }

  void append_to(std::string& out, std::uint64_t position) {
    const std::uint64_t begin = ends_.at(position);
    const auto size = static_cast<std::size_t>(ends_.at(position + 1) - begin);
    out.resize(out.size() + size);
    bytes_.read(begin, std::span(out).last(size));
  }

 private:
  /// Where each text ends in `bytes_`, after a leading 0.
  Spool<std::uint64_t> ends_;
  Spool<char> bytes_;
  std::uint64_t size_ = 0;
  std::uint64_t end_ = 0;
};

/// A list of ascending indexes, in bounded memory.
class SortedSpool {
 public:
  explicit SortedSpool(std::size_t memory_limit) : indexes_(memory_limit) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  std::uint64_t at(std::uint64_t position) { return indexes_.at(position); }

  void push_back(std::uint64_t index) {
    if (size_ % kPerPage == 0) first_of_page_.push_back(index);
    indexes_.set(size_++, index);
  }

  /// How many entries are below `index`. It reads one page at most.
  std::uint64_t find(std::uint64_t index) {
    const std::uint64_t pages = count_below(index, first_of_page_);
    if (pages == 0) return 0;
    const std::uint64_t first = (pages - 1) * kPerPage;
    const auto count = static_cast<std::size_t>(std::min(size_ - first, kPerPage));
    return first + count_below(index, indexes_.view(first, count));
  }

  void erase_from(std::uint64_t index) {
    size_ = find(index);
    first_of_page_.resize(static_cast<std::size_t>(divide_up(size_, kPerPage)));
  }

 private:
  static constexpr std::uint64_t kPerPage = Spool<std::uint64_t>::kItemsPerPage;

  static std::uint64_t count_below(std::uint64_t index, std::span<const std::uint64_t> sorted) {
    return static_cast<std::uint64_t>(std::lower_bound(sorted.begin(), sorted.end(), index) -
                                      sorted.begin());
  }

  Spool<std::uint64_t> indexes_;
  std::uint64_t size_ = 0;
  std::vector<std::uint64_t> first_of_page_;
};

}  // namespace vkmr
