#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "diff/anchors.hpp"
#include "formats/expected_files.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

enum class Change { missing, added, changed, incomplete };

/// How one file of a copy differs from the tree.
struct FileChange {
  Change change;
  /// As the tree has it. An added file has only its path.
  ExpectedFile expected;
  /// The size and stamp of what the copy has.
  std::uint64_t found_size = 0;
  std::uint64_t found_stamp = 0;
  /// How many records come before it on each side.
  IndexPair position;
  /// The chunks that differ, or that only one side has. Neighbours are joined.
  std::vector<ByteRange> bytes;

  /// Adds the chunks from `first` up to `end`, which must not come before those added so far.
  void add_chunks(std::uint64_t first, std::uint64_t end, std::uint64_t chunk_size);
  /// Once all chunks are added, this marks a file that is right as far as it goes.
  void note_if_incomplete(std::uint64_t chunk_size);
};

struct FileChanges {
  /// In the order of their paths.
  std::deque<FileChange> files;
  std::optional<std::uint64_t> chunk_size;

  // These are about the copy.
  /// Whether it has data, of which nothing is as in the tree. Only a repair's comparer knows.
  bool is_stranger = false;
  std::uint64_t sum_of_stamps = 0;
};

/// Is shown the files of a copy, and compares them with a tree's by path, and their chunks by
/// position.
class FileComparer final : public FileSink {
 public:
  /// With `is_one_file`, paths are not compared. `expected` must outlive this. With the scheme of
  /// the chunks, it also finds out whether the copy is a stranger.
  FileComparer(const ExpectedFiles& expected, bool is_one_file, const Scheme* scheme = nullptr)
      : expected_(expected),
        is_one_file_(is_one_file),
        scheme_(scheme),
        next_(expected.file_after(nullptr)),
        changes_{.chunk_size = expected.chunk_size()} {}

  [[nodiscard]] bool takes_dangling_links() const override { return true; }
  void on_file(const FolderFile& file) override;
  void on_leaves(std::span<const Digest> leaves) override;

  FileChanges finish() &&;

 private:
  ExpectedFile take_expected();
  void add_missing();
  void end_file();
  void compare_chunk(const Digest& wanted, const Digest& found);
  /// Whether the chunk at hand, in a file of that size, is zeros if it has that leaf.
  bool is_zeros(const Digest& leaf, std::uint64_t file_size);

  const ExpectedFiles& expected_;
  bool is_one_file_;
  const Scheme* scheme_;
  std::optional<ExpectedFile> next_;
  IndexPair position_;
  /// The file whose leaves are being compared, and how many of them have come.
  std::optional<FileChange> open_;
  std::uint64_t leaves_ = 0;
  std::vector<Digest> wanted_;
  FileChanges changes_;

  // Unrelated files share chunks of zeros, so those count only if the tree has nothing else.
  bool has_data_ = false;
  bool expects_data_ = false;
  bool has_match_ = false;
  bool has_match_of_zeros_ = false;
  std::map<std::uint64_t, Digest> leaves_of_zeros_;
};

}  // namespace vkmr
