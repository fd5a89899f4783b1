#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>

#include "os/folder.hpp"

namespace vkmr {

/// The regular files in a folder and below it, in the order of the bytes of their paths.
class FolderListing {
 public:
  /// Gets the path of each link and special file.
  using OnLeftOut = std::function<void(const std::string& path, os::EntryKind)>;

  /// Throws InputError, with the path of the folder below `root` that it is about.
  FolderListing(const std::string& root, const OnLeftOut& on_left_out);

  FolderListing(const FolderListing&) = delete;
  FolderListing& operator=(const FolderListing&) = delete;

  [[nodiscard]] std::size_t size() const { return files_.size(); }

  /// Below the root, with slashes.
  [[nodiscard]] std::string path(std::size_t file) const { return path_of(files_[file]); }

  /// The root, with a slash at its end.
  [[nodiscard]] const std::string& root() const { return root_; }

  /// Throws InputError if that time of a change lies between the start of the listing and now.
  /// What passes is part of the folder as it was at that start.
  void check_older(std::int64_t changed) const;

 private:
  struct Entry {
    /// That of a folder ends in a slash, which gives it its place in the order.
    std::string_view name;
    const Entry* folder = nullptr;
  };

  static std::string path_of(const Entry& entry);
  void add_folder(const Entry& folder, const OnLeftOut& on_left_out);
  std::string_view keep(std::string_view name, std::string_view suffix);

  std::string root_;
  std::int64_t started_;
  // Deques never hold two copies while they grow.
  std::deque<std::string> name_blocks_;
  std::deque<Entry> folders_;
  std::deque<Entry> files_;
};

}  // namespace vkmr
