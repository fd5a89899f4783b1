#include "dataset/folder_listing.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <span>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "dataset/file_hashes.hpp"

namespace vkmr {
namespace {

// How many entries are stored, and how many files are taken, under one lock.
constexpr std::size_t kEntriesAtOnce = 256;
constexpr std::size_t kFilesAtOnce = 32;

constexpr const char* kLinksHint =
    "--links record hashes the text of links, and --links skip leaves them out";

std::uint64_t mixed(std::uint64_t fingerprint, std::uint64_t value) {
  return std::rotl((fingerprint ^ value) * 0x9e3779b97f4a7c15, 31);
}

std::string path_of(const FolderEntry& entry) {
  std::string path;
  entry.append_path(path);
  return path;
}

/// Works like at_place(), but adds nothing for the root, whose path is empty.
template <class Action>
auto at_path(std::string_view path, const Action& action) {
  return path.empty() ? action() : at_place(path, action);
}

[[noreturn]] void refuse_change() { throw InputError("it changed while the folder was read"); }

os::EntryKind kind_of_target(const std::string& link) {
  try {
    const os::EntryKind kind = os::kind_at(link);
    if (kind == os::EntryKind::missing)
      throw InputError("it is a symbolic link that leads nowhere");
    return kind;
  } catch (InputError& error) {
    error.set_hint(kLinksHint);
    throw;
  }
}

/// Whether the folder with that id lies above the one at `path`, which ends in a slash.
bool lies_above(os::FileId id, std::string path) {
  for (os::FileId below = os::status_at(path).id;;) {
    const os::FileId above = os::status_at(path += "../").id;
    if (above == id) return true;
    if (std::exchange(below, above) == above) return false;
  }
}

}  // namespace

std::uint64_t stamp_of(const os::FileVersion& version) {
  return mixed(mixed(mixed(1, version.size), static_cast<std::uint64_t>(version.modified)),
               static_cast<std::uint64_t>(version.changed)) |
         1;
}

void FolderEntry::describe(FolderFile& file) const {
  file.path.clear();
  append_path(file.path);
  file.is_link = kind == os::EntryKind::link;
  file.size = size;
  file.digest = digest;
  file.stamp = stamp;
}

void FolderEntry::append_path(std::string& out) const {
  if (folder != nullptr) folder->append_path(out);
  out += name;
}

FolderListing::FolderListing(const std::string& root, Links links, OwnOutputs outputs,
                             Exclusions excluded, bool records_dangling_links)
    : root_(root.empty() || root.ends_with('/') ? root : root + '/'),
      links_(links),
      records_dangling_links_(records_dangling_links),
      outputs_(std::move(outputs)),
      excluded_(std::move(excluded)),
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
      // A thread takes fewer files near the end, so that all threads get some.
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

void FolderListing::skip_files() {
  for (std::vector<FolderEntry*> files; !(files = take_files(/*may_wait=*/true)).empty();) {
    if (!outputs_.has_existing_files()) continue;
    for (const FolderEntry* file : files) {
      const std::string path = path_of(*file);
      at_place(path, [&] { outputs_.refuse(os::status_at(root_ + path).id); });
    }
  }
}

void FolderListing::note_all_files(unsigned threads, const std::function<bool()>& asks_to_stop) {
  const auto work = [&] {
    std::string whole_path;
    for (std::vector<FolderEntry*> files; !(files = take_files(/*may_wait=*/true)).empty();) {
      if (asks_to_stop()) throw Cancelled();
      for (FolderEntry* file : files) {
        file->append_path(whole_path = root_);
        at_place(std::string_view(whole_path).substr(root_.size()), [&] {
          const os::EntryStatus status = os::status_at(whole_path, file->is_followed_link);
          if (status.kind != os::EntryKind::file) refuse_change();
          note_status(*file, status);
        });
      }
    }
  };
  TaskGroup tasks([&] { cancel(); });
  for (unsigned i = 1; i < threads; ++i) tasks.try_start(work);
  tasks.finish(work);
}

void FolderListing::cancel() {
  const MutexLock lock(mutex_);
  is_cancelled_ = true;
  changed_.notify_all();
}

void FolderListing::note_status(FolderEntry& entry, const os::EntryStatus& status) const {
  outputs_.refuse(status.id);
  // A write within the same tick of the file system's times would leave the same stamp.
  os::wait_for_next_tick(status.version);
  entry.id = status.id;
  entry.size = status.version.size;
  entry.stamp = stamp_of(status.version);
}

std::uint64_t FolderListing::scan(const std::string& path,
                                  const std::function<void(const FolderEntry&)>& on_entry) const {
  std::uint64_t fingerprint = 0;
  const auto add = [&](const FolderEntry& entry) {
    fingerprint += mixed(
        mixed(std::hash<std::string_view>()(entry.name), static_cast<std::uint64_t>(entry.kind)),
        load_little_endian_64(entry.digest.data()));
    on_entry(entry);
  };
  // Links wait until the folder is closed, so that their errors name only their own path.
  std::vector<std::string> links;
  at_path(path, [&] {
    os::list_folder(root_ + path, [&](std::string_view name, os::EntryKind kind) {
      if (is_excluded(path, name, kind)) return;
      if (kind == os::EntryKind::missing) refuse_change();
      if (kind != os::EntryKind::link || links_ == Links::skip) return add({name, kind});
      links.emplace_back(name);
    });
  });
  for (const std::string& name : links) {
    const std::string link = formatted("{}{}{}", root_, path, name);
    at_place(path + name, [&] {
      const bool is_followed =
          links_ == Links::follow &&
          !(records_dangling_links_ && os::kind_at(link) == os::EntryKind::missing);
      add(is_followed ? FolderEntry{name, kind_of_target(link), true}
                      : FolderEntry{name, os::EntryKind::link, false, hash_link(link)});
    });
  }
  return fingerprint;
}

bool FolderListing::is_excluded(const std::string& folder, std::string_view name,
                                os::EntryKind kind) const {
  if (excluded_.empty()) return false;
  const std::string path = std::string(folder).append(name);
  try {
    if (kind == os::EntryKind::link && links_ == Links::follow) kind = os::kind_at(root_ + path);
  } catch (const InputError&) {
    // A link that cannot be followed is no error if it is left out.
  }
  return excluded_.has(path, kind == os::EntryKind::folder);
}

void FolderListing::list(FolderEntry& folder) {
  const std::string path = path_of(folder);
  at_path(path, [&] { note_status(folder, os::status_at(root_ + path)); });
  refuse_loop(folder);
  std::vector<FolderEntry*> children;
  Found found;
  const std::uint64_t contents = scan(path, [&](const FolderEntry& entry) {
    if (entry.kind == os::EntryKind::special ||
        (entry.kind == os::EntryKind::link && links_ == Links::skip)) {
      const MutexLock lock(mutex_);
      left_out_.emplace_back(std::string(path).append(entry.name), entry.kind);
      return;
    }
    const std::size_t slashes = entry.kind == os::EntryKind::folder ? 1 : 0;
    found.names.append(entry.name).append(slashes, '/');
    found.entries.emplace_back(entry.name.size() + slashes, entry).second.folder = &folder;
    if (found.entries.size() == kEntriesAtOnce) store(std::exchange(found, {}), children);
  });
  store(found, children);

  std::sort(children.begin(), children.end(),
            [](const FolderEntry* a, const FolderEntry* b) { return a->name > b->name; });
  for (FolderEntry* child : children) child->next = std::exchange(folder.first_child, child);
  const MutexLock lock(mutex_);
  listed_.push_back({&folder, contents});
}

void FolderListing::refuse_loop(const FolderEntry& folder) const {
  const FolderEntry* link = &folder;
  while (link != nullptr && !link->is_followed_link) link = link->folder;
  if (link == nullptr) return;
  // A link to a folder above the root would come back to it too, but perhaps only after hours.
  bool loops = link == &folder && lies_above(folder.id, root_);
  for (const FolderEntry* above = link->folder; above != nullptr; above = above->folder)
    loops = loops || above->id == folder.id;
  if (!loops) return;
  InputError error("it is a symbolic link that leads back to a folder above it");
  std::string path = path_of(*link);
  path.pop_back();
  error.add_place(path);
  throw with_hint(error, kLinksHint);
}

void FolderListing::store(const Found& found, std::vector<FolderEntry*>& children) {
  const MutexLock lock(mutex_);
  if (name_blocks_.empty() ||
      name_blocks_.back().capacity() - name_blocks_.back().size() < found.names.size()) {
    name_blocks_.emplace_back().reserve(kMiB);
  }
  std::string_view names = name_blocks_.back().append(found.names);
  names.remove_prefix(names.size() - found.names.size());
  for (const auto& [name_size, unnamed] : found.entries) {
    FolderEntry& entry = entries_.emplace_back(unnamed);
    entry.name = names.substr(0, name_size);
    names.remove_prefix(name_size);
    children.push_back(&entry);
    if (entry.kind == os::EntryKind::folder) unlisted_.push_back(&entry);
    if (entry.kind == os::EntryKind::file) untaken_.push_back(&entry);
  }
  changed_.notify_all();
}

void FolderListing::check_unchanged(unsigned threads) {
  const MutexLock lock(mutex_);
  const std::span<const ListedFolder> folders = listed_;
  const auto entries = entries_.cbegin();
  const std::size_t entry_count = entries_.size();
  // A task is one folder, or the files among some neighbouring entries.
  const std::size_t tasks = folders.size() + entry_count / kEntriesAtOnce + 1;
  std::atomic<std::size_t> next_task = 0;
  const auto work = [&] {
    std::string whole_path;
    for (std::size_t task = 0; (task = next_task++) < tasks;) {
      if (task < folders.size()) {
        check_folder(folders[task]);
        continue;
      }
      const std::size_t first = (task - folders.size()) * kEntriesAtOnce;
      for (std::size_t i = first; i < std::min(first + kEntriesAtOnce, entry_count); ++i)
        check_file(entries[static_cast<std::ptrdiff_t>(i)], whole_path);
    }
  };
  TaskGroup group([&] { next_task = tasks; });
  for (std::size_t i = 1; i < threads && i * kEntriesAtOnce < entry_count; ++i)
    group.try_start(work);
  group.finish(work);
}

void FolderListing::check_folder(const ListedFolder& folder) const {
  // The names show a change that coarse times hide. The times show a file that has come and gone.
  const std::string path = path_of(*folder.entry);
  const bool has_same_names = scan(path, [](const FolderEntry&) {}) == folder.contents;
  at_path(path, [&] {
    const bool has_same_times =
        stamp_of(os::status_at(root_ + path).version) == folder.entry->stamp;
    if (!has_same_names || (!has_same_times && !os::makes_up_statuses(root_ + path)))
      refuse_change();
  });
}

void FolderListing::check_file(const FolderEntry& file, std::string& whole_path) const {
  if (file.kind != os::EntryKind::file || file.stamp == 0) return;
  file.append_path(whole_path = root_);
  at_place(std::string_view(whole_path).substr(root_.size()), [&] {
    const os::EntryStatus now = os::status_at(whole_path, file.is_followed_link);
    if (stamp_of(now.version) != file.stamp ||
        (now.id != file.id && !os::makes_up_statuses(whole_path)))
      refuse_change();
  });
}

FolderEntry* FolderListing::file_after(const FolderEntry* file) const {
  for (const FolderEntry* entry = file != nullptr ? file : &top_;;) {
    FolderEntry* next = entry->first_child;
    for (; next == nullptr && entry != nullptr; entry = entry->folder) next = entry->next;
    if (next == nullptr || next->kind != os::EntryKind::folder) return next;
    entry = next;
  }
}

std::vector<FolderListing::LeftOut> FolderListing::left_out() {
  const MutexLock lock(mutex_);
  std::sort(left_out_.begin(), left_out_.end());
  return left_out_;
}

}  // namespace vkmr
