#pragma once

#include <string>
#include <vector>

#include "base/mutex.hpp"
#include "formats/expected_files.hpp"
#include "formats/tree_layout.hpp"
#include "hash/sha256/stream.hpp"
#include "os/file.hpp"

// The paths, sizes and chunk hashes that follow the tiles of a folder's saved tree. docs/formats.md
// defines them.

namespace vkmr {

/// Writes a manifest where the tiles for its number of files will end.
class ManifestWriter final : public FileSink {
 public:
  /// `name` is for errors. The file must outlive this.
  ManifestWriter(std::string name, const os::File& file, std::optional<std::uint64_t> chunk_size)
      : name_(std::move(name)), file_(file), chunk_size_(chunk_size) {}

  void on_count(std::uint64_t files) override;
  void on_file(const FolderFile& file) override;
  void on_leaves(std::span<const Digest> leaves) override { add(bytes_of_digests(leaves)); }

  /// Returns a head that has only what a Manifest needs.
  TreeHead finish();

 private:
  void add(Bytes bytes);
  void write(Bytes bytes);

  std::string name_;
  const os::File& file_;
  std::optional<std::uint64_t> chunk_size_;
  std::uint64_t files_ = 0;
  std::uint64_t written_ = 0;
  std::vector<std::uint8_t> held_;
  sha256::Stream sizes_ = sha256::start_stream();
};

class Manifest final : public ExpectedFiles {
 public:
  /// Nothing is checked yet. Any later change of the file is an error. It must outlive this.
  Manifest(std::string name, const os::File& file, const TreeHead& head);

  /// Hashes all of it up to the head's root, and checks that every path stays inside a folder.
  void check() const;

  [[nodiscard]] std::optional<ExpectedFile> file_after(const ExpectedFile* file) const override;
  void read_leaves(const ExpectedFile& file, std::uint64_t first,
                   std::span<Digest> leaves) const override {
    read(file.leaves_at + first * sizeof(Digest), room_of_digests(leaves));
  }

 private:
  void read(std::uint64_t offset, MutableBytes into) const;
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string name_;
  const os::File& file_;
  os::FileVersion version_;
  TreeHead head_;

  mutable Mutex mutex_;
  /// The bytes that were read last, so that a small file's entry costs no system call.
  mutable std::vector<std::uint8_t> window_ VKMR_GUARDED_BY(mutex_);
  mutable std::uint64_t window_offset_ VKMR_GUARDED_BY(mutex_) = 0;
};

}  // namespace vkmr
