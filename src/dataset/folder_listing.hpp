#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/mutex.hpp"
#include "hash/digest.hpp"
#include "os/folder.hpp"

namespace vkmr {

/// A regular file or a folder.
struct FolderEntry {
  /// That of a folder ends in a slash, which gives it its place in the order. The root's is empty.
  std::string_view name;
  const FolderEntry* folder = nullptr;
  // Set once a folder is listed.
  const FolderEntry* next = nullptr;
  const FolderEntry* first_child = nullptr;
  /// The SHA-256 of a file, once it is hashed.
  Digest digest{};

  /// Appends the path below the root, with slashes.
  void append_path(std::string& out) const;
};

/// The regular files in a folder and below it. Several threads find them, and can work on them at
/// once, in any order. Afterwards they stand in the order of the bytes of their paths.
class FolderListing {
 public:
  /// The path of a link or a special file.
  using LeftOut = std::pair<std::string, os::EntryKind>;

  /// Lists nothing yet.
  explicit FolderListing(const std::string& root);

  /// With a slash at its end.
  [[nodiscard]] const std::string& root() const { return root_; }

  /// Some files that no other call gets. This thread may list folders for that. None at the end,
  /// and unless it `may_wait`, none while the rest is still to come from other threads. Throws
  /// InputError with the path of a folder.
  std::vector<FolderEntry*> take_files(bool may_wait);

  /// Ends take_files() on all threads.
  void cancel();

  /// Throws InputError if that time of a change lies between the start of the listing and now.
  /// What passes is part of the folder as it was at that start.
  void check_older(std::int64_t changed) const;

  // Once all files are taken. Null stands for the place before the first file and after the last.
  [[nodiscard]] const FolderEntry* file_after(const FolderEntry* file) const;
  [[nodiscard]] std::vector<LeftOut> left_out();

 private:
  /// Entries of one folder that are not yet stored, with their names one after another.
  struct Found {
    std::string names;
    std::vector<std::size_t> sizes;
  };

  void list(FolderEntry& folder);
  void store(const Found& found, const FolderEntry& folder, std::vector<FolderEntry*>& children);

  std::string root_;
  std::int64_t started_;
  FolderEntry top_;

  Mutex mutex_;
  Condition changed_;
  // Deques never move what they hold.
  std::deque<std::string> name_blocks_ VKMR_GUARDED_BY(mutex_);
  std::deque<FolderEntry> entries_ VKMR_GUARDED_BY(mutex_);
  std::vector<FolderEntry*> unlisted_ VKMR_GUARDED_BY(mutex_);
  std::deque<FolderEntry*> untaken_ VKMR_GUARDED_BY(mutex_);
  std::vector<LeftOut> left_out_ VKMR_GUARDED_BY(mutex_);
  unsigned being_listed_ VKMR_GUARDED_BY(mutex_) = 0;
  bool is_cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr
