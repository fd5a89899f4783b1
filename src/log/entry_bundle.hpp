#pragma once

#include "hash/hasher.hpp"
#include "log/log_files.hpp"

namespace vkmr {

/// How a log writes the entries of one tile.
enum class EntryFormat { tlog_tiles, static_ct, go_checksums };

/// The most bytes of a bundle, before and after inflating. That of tlog-tiles has at most 256
/// entries of under 64 KiB.
constexpr std::size_t largest_bundle(EntryFormat format) {
  return format == EntryFormat::tlog_tiles ? 17 * kMiB : 64 * kMiB;
}

/// The file with the entries of one tile. Its memory is used again for the next.
class EntryBundle {
 public:
  /// Where the file is to be put, gzipped or not.
  FileBuffer& file() { return file_; }

  /// Finds what is hashed of each entry. Throws InputError unless there are exactly `count`.
  /// `first` is the index of the first, for messages. `limit` applies to inflating.
  void parse(EntryFormat format, std::size_t count, std::uint64_t first, std::size_t limit);

  /// The memory that the extents of records() point into. It has kRecordMargin around them.
  [[nodiscard]] const std::uint8_t* data() const { return data_; }
  [[nodiscard]] std::span<const Extent> records() const { return records_; }

 private:
  void list(MutableBytes entries, EntryFormat format, std::size_t count, std::uint64_t first);

  FileBuffer file_;
  FileBuffer inflated_;
  const std::uint8_t* data_ = nullptr;
  std::vector<Extent> records_;
};

}  // namespace vkmr
