#pragma once

#include <functional>
#include <optional>
#include <span>

#include "formats/folder_files.hpp"

namespace vkmr {

/// A file as a saved tree has it. One that has chunks comes without its digest.
struct ExpectedFile : FolderFile {
  /// Where the tree keeps its leaves.
  std::uint64_t leaves_at = 0;
  /// If so, the file ends somewhere in its last chunk, and `size` is the end of that chunk.
  bool has_unknown_end = false;

  /// The file that has `count` chunks. If the last is short, `short_size` is its size, or 0 if that
  /// is unknown.
  static ExpectedFile of_chunks(std::uint64_t count, std::uint64_t chunk_size, bool ends_short,
                                std::uint64_t short_size);
};

/// The files that a saved tree is of, with the leaves of their chunks. The tree of one file has
/// one, with an empty path. Safe from several threads. Damage throws InputError.
class ExpectedFiles {
 public:
  explicit ExpectedFiles(std::optional<std::uint64_t> chunk_size) : chunk_size_(chunk_size) {}
  virtual ~ExpectedFiles() = default;

  [[nodiscard]] std::optional<std::uint64_t> chunk_size() const { return chunk_size_; }

  /// In the order of the records. Pass null to get the first. The result is empty after the last.
  [[nodiscard]] virtual std::optional<ExpectedFile> file_after(const ExpectedFile* file) const = 0;
  virtual void read_leaves(const ExpectedFile& file, std::uint64_t first,
                           std::span<Digest> leaves) const = 0;

  /// Gives `take` all the file's leaves in order. It may overwrite them.
  void for_all_leaves(const ExpectedFile& file,
                      const std::function<void(std::span<Digest>)>& take) const;
  /// The file with the digest that its record has.
  [[nodiscard]] FolderFile with_digest(const ExpectedFile& file) const;
  /// Shows the sink all files, as the hashing of a folder would.
  void show_to(FileSink& sink) const;

 private:
  std::optional<std::uint64_t> chunk_size_;
};

}  // namespace vkmr
