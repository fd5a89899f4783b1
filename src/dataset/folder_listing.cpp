#include "dataset/folder_listing.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace vkmr {
namespace {

// How many are stored, and taken, under one lock.
constexpr std::size_t kEntriesAtOnce = 256;
constexpr std::size_t kFilesAtOnce = 32;

bool is_folder(const FolderEntry& entry) { return entry.name.ends_with('/'); }

}  // namespace

void FolderEntry::append_path(std::string& out) const {
  if (folder != nullptr) folder->append_path(out);
  out += name;
}

FolderListing::FolderListing(const std::string& root)
    : root_(root.empty() || root.ends_with('/') ? root : root + '/'),
      started_(os::file_time_now()),
      unlisted_{&top_} {}

std::vector<FolderEntry*> FolderListing::take_files(bool may_wait) {
  MutexLock lock(mutex_);
  while (!is_cancelled_) {
    if (!unlisted_.empty()) {
      FolderEntry& folder = *unlisted_.back();
      unlisted_.pop_back();
      ++being_listed_;
      lock.unlock();
      list(folder);
      lock.lock();
      if (--being_listed_ == 0) changed_.notify_all();
    } else if (!untaken_.empty()) {
      // Fewer near the end, so that all threads get some.
      const auto count =
          static_cast<std::ptrdiff_t>(std::min(untaken_.size() / kFilesAtOnce + 1, kFilesAtOnce));
      std::vector files(untaken_.begin(), untaken_.begin() + count);
      untaken_.erase(untaken_.begin(), untaken_.begin() + count);
      return files;
    } else if (may_wait && being_listed_ > 0) {
      changed_.wait(lock);
    } else {
      break;
    }
  }
  return {};
}

void FolderListing::cancel() {
  const MutexLock lock(mutex_);
  is_cancelled_ = true;
  changed_.notify_all();
}

void FolderListing::check_older(std::int64_t changed) const {
  // A later time comes from a file server's clock, and tells nothing.
  if (changed >= started_ && changed <= os::file_time_now()) {
    throw InputError("it changed while the folder was read");
  }
}

void FolderListing::list(FolderEntry& folder) {
  std::string path;
  folder.append_path(path);
  std::vector<FolderEntry*> children;
  Found found;
  const auto add = [&](std::string_view name, os::EntryKind kind) {
    if (kind == os::EntryKind::link || kind == os::EntryKind::special) {
      const MutexLock lock(mutex_);
      left_out_.emplace_back(std::string(path).append(name), kind);
      return;
    }
    const std::size_t slashes = kind == os::EntryKind::folder ? 1 : 0;
    found.names.append(name).append(slashes, '/');
    found.sizes.push_back(name.size() + slashes);
    if (found.sizes.size() == kEntriesAtOnce) store(std::exchange(found, {}), folder, children);
  };
  const auto read = [&] { check_older(os::list_folder(root_ + path, add)); };
  path.empty() ? read() : at_place(path, read);
  store(found, folder, children);

  std::sort(children.begin(), children.end(),
            [](const FolderEntry* a, const FolderEntry* b) { return a->name > b->name; });
  for (FolderEntry* child : children) child->next = std::exchange(folder.first_child, child);
}

void FolderListing::store(const Found& found, const FolderEntry& folder,
                          std::vector<FolderEntry*>& children) {
  const MutexLock lock(mutex_);
  if (name_blocks_.empty() ||
      name_blocks_.back().capacity() - name_blocks_.back().size() < found.names.size()) {
    name_blocks_.emplace_back().reserve(kMiB);
  }
  std::string_view names = name_blocks_.back().append(found.names);
  names.remove_prefix(names.size() - found.names.size());
  for (const std::size_t size : found.sizes) {
    FolderEntry& entry = entries_.emplace_back(FolderEntry{names.substr(0, size), &folder});
    names.remove_prefix(size);
    children.push_back(&entry);
    is_folder(entry) ? unlisted_.push_back(&entry) : untaken_.push_back(&entry);
  }
  changed_.notify_all();
}

const FolderEntry* FolderListing::file_after(const FolderEntry* file) const {
  const FolderEntry* entry = file != nullptr ? file : &top_;
  do {
    if (entry->first_child != nullptr) {
      entry = entry->first_child;
      continue;
    }
    while (entry != nullptr && entry->next == nullptr) entry = entry->folder;
    if (entry == nullptr) return nullptr;
    entry = entry->next;
  } while (is_folder(*entry));
  return entry;
}

std::vector<FolderListing::LeftOut> FolderListing::left_out() {
  const MutexLock lock(mutex_);
  std::sort(left_out_.begin(), left_out_.end());
  return left_out_;
}

}  // namespace vkmr
