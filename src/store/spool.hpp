#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"
#include "os/file.hpp"

namespace vkmr {

/// Numbered pages of bytes: in memory up to a limit, and beyond that in a temporary file.
/// Failures of that file throw InputError.
class PageStore {
 public:
  static constexpr std::size_t kPageSize = 32 * kKiB;

  explicit PageStore(std::size_t memory_limit)
      : most_frames_(std::max<std::size_t>(memory_limit / kPageSize, 1)) {}

  // A page is zeros until it is written. These pointers are valid until the next call.
  const std::uint8_t* page_to_read(std::uint64_t page) { return load(page).bytes.data(); }
  std::uint8_t* page_to_write(std::uint64_t page);

 private:
  /// Page p can only be in frame p % most_frames_.
  struct Frame {
    std::uint64_t page = 0;
    bool is_unsaved = false;
    /// Empty until it is first used.
    std::vector<std::uint8_t> bytes;
  };

  Frame& load(std::uint64_t page);

  std::size_t most_frames_;
  std::vector<Frame> frames_;
  std::optional<os::File> file_;
  std::uint64_t pages_in_file_ = 0;
};

/// An array that grows as it is written, in bounded memory.
template <class Item>
class Spool {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  static constexpr std::size_t kItemsPerPage = PageStore::kPageSize / sizeof(Item);

  explicit Spool(std::size_t memory_limit) : pages_(memory_limit) {}

  void write(std::uint64_t position, std::span<const Item> items) {
    in_pages(position, items, [&](std::uint64_t page, std::size_t offset, auto part) {
      std::copy_n(reinterpret_cast<const std::uint8_t*>(part.data()), part.size_bytes(),
                  pages_.page_to_write(page) + offset);
    });
  }

  void read(std::uint64_t position, std::span<Item> items) {
    in_pages(position, items, [&](std::uint64_t page, std::size_t offset, auto part) {
      std::copy_n(pages_.page_to_read(page) + offset, part.size_bytes(),
                  reinterpret_cast<std::uint8_t*>(part.data()));
    });
  }

 private:
  template <class Span, class Visit>
  static void in_pages(std::uint64_t position, Span items, const Visit& visit) {
    while (!items.empty()) {
      const auto first = static_cast<std::size_t>(position % kItemsPerPage);
      const std::size_t count = std::min(items.size(), kItemsPerPage - first);
      visit(position / kItemsPerPage, first * sizeof(Item), items.first(count));
      items = items.subspan(count);
      position += count;
    }
  }

  PageStore pages_;
};

/// A list of texts, in bounded memory.
class TextSpool {
 public:
  explicit TextSpool(std::size_t memory_limit) : ends_(memory_limit / 8), bytes_(memory_limit) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  void push_back(std::string_view text) {
    bytes_.write(end_, text);
    end_ += text.size();
    ends_.write(++size_, {&end_, 1});
  }

  void append_to(std::string& out, std::uint64_t position) {
    std::array<std::uint64_t, 2> bounds{};
    ends_.read(position, bounds);
    const auto size = static_cast<std::size_t>(bounds[1] - bounds[0]);
    out.resize(out.size() + size);
    bytes_.read(bounds[0], std::span(out).last(size));
  }

 private:
  /// Where each text ends in `bytes_`, after a leading 0.
  Spool<std::uint64_t> ends_;
  Spool<char> bytes_;
  std::uint64_t size_ = 0;
  std::uint64_t end_ = 0;
};

/// A spool of entries that are added in ascending order of their member `index`.
template <class Entry>
class SortedSpool {
 public:
  explicit SortedSpool(std::size_t memory_limit) : entries_(memory_limit) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  Entry at(std::uint64_t position) {
    Entry entry{};
    entries_.read(position, {&entry, 1});
    return entry;
  }

  /// The new entry must have the same `index` as the old one.
  void replace(std::uint64_t position, const Entry& entry) {
    entries_.write(position, {&entry, 1});
  }

  void push_back(const Entry& entry) {
    if (size_ % kPerPage == 0) first_of_page_.push_back(entry.index);
    replace(size_++, entry);
  }

  /// The position of the first entry from `index` on. It reads one page at most.
  std::uint64_t find(std::uint64_t index) {
    const auto pages = static_cast<std::uint64_t>(
        std::upper_bound(first_of_page_.begin(), first_of_page_.end(), index) -
        first_of_page_.begin());
    if (pages == 0) return 0;
    std::uint64_t low = (pages - 1) * kPerPage;
    for (std::uint64_t high = std::min(low + kPerPage, size_); low < high;) {
      const std::uint64_t middle = low + (high - low) / 2;
      if (at(middle).index < index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void erase_from(std::uint64_t index) {
    size_ = find(index);
    first_of_page_.resize(static_cast<std::size_t>(divide_up(size_, kPerPage)));
  }

 private:
  static constexpr std::uint64_t kPerPage = Spool<Entry>::kItemsPerPage;

  Spool<Entry> entries_;
  std::uint64_t size_ = 0;
  std::vector<std::uint64_t> first_of_page_;
};

}  // namespace vkmr
