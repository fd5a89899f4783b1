#include "dataset/folder_listing.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace vkmr {

FolderListing::FolderListing(const std::string& root, const OnLeftOut& on_left_out)
    : root_(root.empty() || root.ends_with('/') ? root : root + '/'),
      started_(os::file_time_now()) {
  add_folder(folders_.emplace_back(), on_left_out);
}

void FolderListing::check_older(std::int64_t changed) const {
  // A later time comes from a file server's clock, and tells nothing.
  if (changed >= started_ && changed <= os::file_time_now()) {
    throw InputError("it changed while the folder was read");
  }
}

std::string FolderListing::path_of(const Entry& entry) {
  return entry.folder == nullptr ? std::string()
                                 : std::move(path_of(*entry.folder).append(entry.name));
}

void FolderListing::add_folder(const Entry& folder, const OnLeftOut& on_left_out) {
  const std::string path = path_of(folder);
  std::vector<std::string_view> names;
  std::vector<std::pair<std::string, os::EntryKind>> left_out;
  const auto add = [&](std::string_view name, os::EntryKind kind) {
    if (kind == os::EntryKind::link || kind == os::EntryKind::special) {
      left_out.emplace_back(name, kind);
    } else {
      names.push_back(keep(name, kind == os::EntryKind::folder ? "/" : ""));
    }
  };
  const auto list = [&] { check_older(os::list_folder(root_ + path, add)); };
  path.empty() ? list() : at_place(path, list);

  std::sort(left_out.begin(), left_out.end());
  for (const auto& [name, kind] : left_out) on_left_out(path + name, kind);
  std::sort(names.begin(), names.end());
  for (const std::string_view name : names) {
    if (name.ends_with('/')) {
      add_folder(folders_.emplace_back(Entry{name, &folder}), on_left_out);
    } else {
      files_.push_back({name, &folder});
    }
  }
}

std::string_view FolderListing::keep(std::string_view name, std::string_view suffix) {
  const std::size_t size = name.size() + suffix.size();
  if (name_blocks_.empty() || name_blocks_.back().capacity() - name_blocks_.back().size() < size) {
    name_blocks_.emplace_back().reserve(64 * kKiB);
  }
  const std::string_view block = name_blocks_.back().append(name).append(suffix);
  return block.substr(block.size() - size);
}

}  // namespace vkmr
