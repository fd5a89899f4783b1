#pragma once

#include <atomic>
#include <span>
#include <string>

#include "dataset/folder_listing.hpp"
#include "input/batch_source.hpp"

namespace vkmr {

/// Some whole chunks of a file, or its last ones. It is empty only for an empty file or a link.
struct FileStretch {
  FolderEntry* file;
  std::uint64_t begin;
  std::uint64_t end;
};

/// The chunks of many files in a row, so that one run of an engine gives the leaves of all of them.
/// A batch has a part of a large file, or several small files.
class FileChunks final : public BatchSource {
 public:
  /// The files' paths start at `root`. Both it and `stretches` must outlive this.
  FileChunks(const std::string& root, std::span<const FileStretch> stretches,
             std::uint64_t chunk_size);

  std::optional<PlainRecord> next_record(const Hasher& hasher) override;
  std::uint64_t skip_records(std::uint64_t count) override;
  std::unique_ptr<BatchSource> twin() override;
  [[nodiscard]] bool has_random_access() const override { return true; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return remaining_; }

 private:
  /// What no batch has yet: the stretches, without the first `taken` bytes of the first.
  struct Rest {
    std::span<const FileStretch> stretches;
    std::uint64_t taken = 0;
  };

  Filler claim(BatchRoom& room) override;
  std::function<void()> bookmark_claims() override;

  /// The rest of the first stretch.
  [[nodiscard]] FileStretch ahead() const;
  /// Takes at most `size` bytes of it.
  FileStretch take(std::uint64_t size);
  void read(std::span<const FileStretch> stretches, BatchRoom& room, Batch& batch) const;
  [[nodiscard]] Digest leaf_of(const FileStretch& chunk, const Hasher& hasher) const;

  const std::string& root_;
  std::uint64_t chunk_size_;
  Rest rest_;
  std::atomic<std::uint64_t> remaining_ = 0;
};

}  // namespace vkmr
