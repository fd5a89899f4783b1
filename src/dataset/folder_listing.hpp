#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/mutex.hpp"
#include "base/text.hpp"
#include "dataset/exclusions.hpp"
#include "formats/folder_files.hpp"
#include "hash/digest.hpp"
#include "os/file_common.hpp"
#include "os/folder.hpp"
#include "os/replace.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// The files that this run writes. If a folder held one of them, printing or saving the folder's
/// root would change that root.
class OwnOutputs {
 public:
  /// Takes standard output, standard error, and the files at `paths`, which need not exist yet.
  explicit OwnOutputs(std::span<const std::string> paths) {
    add_file(os::status_of(os::File::standard_output()), "standard output");
    add_file(os::status_of(os::File::standard_error()), "standard error");
    for (const std::string& path : paths) {
      at_place(path, [&] {
        add_file(os::status_at(path), "output " + printable(path));
        causes_.emplace(os::status_at(os::beside(os::replacement_target(path), ".")).id,
                        formatted("this run would save {} in it", printable(path)));
      });
    }
  }

  /// Throws InputError if `id` is one of the files, or a folder in which one will be saved.
  void refuse(os::FileId id) const {
    if (!causes_.contains(id)) return;
    throw with_hint(InputError("{}, so the folder would no longer have its root", causes_.at(id)),
                    "keep the output outside the folder");
  }

  [[nodiscard]] bool has_existing_files() const { return has_existing_files_; }

 private:
  void add_file(const os::EntryStatus& status, std::string_view output) {
    if (status.kind != os::EntryKind::file) return;
    causes_.emplace(status.id, formatted("it is this run's {}", output));
    has_existing_files_ = true;
  }

  std::map<os::FileId, std::string> causes_;
  bool has_existing_files_ = false;
};

/// A folder, or something in it that gets a record: a regular file or a recorded link.
struct FolderEntry {
  /// A folder's name ends in a slash, so that sorting names sorts whole paths. The root's is empty.
  std::string_view name;
  /// For a link that is followed, the kind of its target.
  os::EntryKind kind = os::EntryKind::folder;
  bool is_followed_link = false;
  /// What its record has, once it is hashed.
  Digest digest{};

  const FolderEntry* folder = nullptr;
  FolderEntry* next = nullptr;
  FolderEntry* first_child = nullptr;

  // What the file system said just before the entry was read.
  os::FileId id{};
  std::uint64_t size = 0;
  /// A fingerprint of its size and times, or 0 if it was not read.
  std::uint64_t stamp = 0;

  /// Appends the path below the root, with slashes.
  void append_path(std::string& out) const;
  /// Reuses the memory that `file` has.
  void describe(FolderFile& file) const;
};

/// A fingerprint of a file's size and times. It is never 0.
std::uint64_t stamp_of(const os::FileVersion& version);

/// The files in a folder and below it. Several threads list folders and take files at once, in any
/// order. Afterwards the files can be visited in the byte order of their paths.
///
/// No system shows a whole folder at one instant. So the status of each entry is noted before it is
/// read, and is asked for again once all have been read. If none has changed, all were as they were
/// read at the instant between those two passes.
class FolderListing {
 public:
  /// The path of a link or a special file.
  using LeftOut = std::pair<std::string, os::EntryKind>;

  /// Lists nothing yet.
  FolderListing(const std::string& root, Links links, OwnOutputs outputs,
                Exclusions excluded = Exclusions(), bool records_dangling_links = false);

  /// The folder's path, with a slash at its end.
  [[nodiscard]] const std::string& root() const { return root_; }

  /// Returns some regular files that no other call gets, and may list folders to find them. The
  /// result is empty at the end. Without `may_wait` it is also empty while only other threads can
  /// find more. Throws InputError with a path.
  std::vector<FolderEntry*> take_files(bool may_wait);

  /// Takes all files, for a caller that will not read them.
  void skip_files();
  /// Takes all files on several threads, and notes their statuses.
  void note_all_files(unsigned threads, const std::function<bool()>& asks_to_stop);

  /// Ends take_files() on all threads.
  void cancel();

  /// Call this before reading the entry. Throws InputError if it is the run's own output.
  void note_status(FolderEntry& entry, const os::EntryStatus& status) const;

  // Call the following functions only after all files have been taken.

  /// Asks for every status again. Throws InputError with the path of an entry that has changed.
  void check_unchanged(unsigned threads);
  /// Returns the next file or recorded link, or null after the last. Pass null to get the first.
  [[nodiscard]] FolderEntry* file_after(const FolderEntry* file) const;
  [[nodiscard]] std::vector<LeftOut> left_out();

 private:
  /// Entries of one folder that are not yet stored.
  struct Found {
    /// The entries' names, one after another.
    std::string names;
    /// Each entry comes with the size of its name.
    std::vector<std::pair<std::size_t, FolderEntry>> entries;
  };

  struct ListedFolder {
    const FolderEntry* entry;
    /// What scan() returned.
    std::uint64_t contents;
  };

  /// Shows the entries of one folder with the rule for links applied, and returns a fingerprint of
  /// them that does not depend on their order.
  std::uint64_t scan(const std::string& path,
                     const std::function<void(const FolderEntry&)>& on_entry) const;
  [[nodiscard]] bool is_excluded(const std::string& folder, std::string_view name,
                                 os::EntryKind kind) const;
  void list(FolderEntry& folder);
  void refuse_loop(const FolderEntry& folder) const;
  void store(const Found& found, std::vector<FolderEntry*>& children);
  void check_folder(const ListedFolder& folder) const;
  /// `whole_path` is a scratch string, which saves an allocation for each file.
  void check_file(const FolderEntry& file, std::string& whole_path) const;

  std::string root_;
  Links links_;
  bool records_dangling_links_;
  OwnOutputs outputs_;
  Exclusions excluded_;
  FolderEntry top_;

  Mutex mutex_;
  Condition changed_;
  // Deques never move what they hold.
  std::deque<std::string> name_blocks_ VKMR_GUARDED_BY(mutex_);
  std::deque<FolderEntry> entries_ VKMR_GUARDED_BY(mutex_);
  std::vector<FolderEntry*> unlisted_ VKMR_GUARDED_BY(mutex_);
  std::vector<ListedFolder> listed_ VKMR_GUARDED_BY(mutex_);
  std::deque<FolderEntry*> untaken_ VKMR_GUARDED_BY(mutex_);
  std::vector<LeftOut> left_out_ VKMR_GUARDED_BY(mutex_);
  unsigned being_listed_ VKMR_GUARDED_BY(mutex_) = 0;
  bool is_cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr
