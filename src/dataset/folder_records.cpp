#include "dataset/folder_records.hpp"

#include <atomic>
#include <functional>

#include "dataset/chunk_roots.hpp"
#include "dataset/file_hashes.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

class FolderLines final : public PieceSource {
 public:
  explicit FolderLines(const FolderListing& listing)
      : listing_(listing), next_(listing.file_after(nullptr)) {}

 private:
  Bytes next_piece() override {
    lines_.clear();
    for (; next_ != nullptr && lines_.size() < 16 * kKiB; next_ = listing_.file_after(next_)) {
      next_->describe(file_);
      append_folder_record(file_, lines_);
    }
    return bytes_of(lines_);
  }

  const FolderListing& listing_;
  const FolderEntry* next_;
  FolderFile file_;
  std::string lines_;
};

/// Returns the bytes that were read.
std::uint64_t hash_listed_files(FolderListing& listing, const Dataset& dataset,
                                const ReadOptions& options, DatasetObserver& observer) {
  FileSink* const sink = dataset.file_sink;
  const NextFile next_file = std::bind_front(&FolderListing::file_after, &listing);
  const std::optional<std::uint64_t> chunk_size = dataset.spec.chunk_size;
  std::atomic<std::uint64_t> bytes = 0;
  if (options.hashes_files && !chunk_size) {
    observer.watch([&] { return ReadProgress{bytes}; },
                   [&] { hash_files(listing, options, bytes); });
  } else if (options.hashes_files || sink != nullptr) {
    listing.note_all_files(os::threads_within(options.most_threads), options.asks_to_stop);
  } else {
    listing.skip_files();
  }

  if (sink != nullptr) {
    std::uint64_t count = 0;
    for (const FolderEntry* entry = nullptr; (entry = next_file(entry)) != nullptr;) ++count;
    sink->on_count(count);
  }
  if (options.hashes_files && chunk_size)
    return find_chunk_roots(listing.root(), next_file, dataset.spec, options, observer, sink);
  FolderFile file;
  for (const FolderEntry* entry = nullptr;
       sink != nullptr && (entry = next_file(entry)) != nullptr;) {
    entry->describe(file);
    sink->on_file(file);
  }
  return bytes;
}

}  // namespace

std::uint64_t read_folder(const std::string& folder, const Dataset& dataset,
                          const ReadOptions& options, DatasetObserver& observer,
                          const RecordConsumer& consume) {
  const Spec& spec = dataset.spec;
  FolderListing listing(folder, spec.links, OwnOutputs(dataset.outputs), Exclusions(spec.excluded),
                        dataset.file_sink != nullptr && dataset.file_sink->takes_dangling_links());
  const std::uint64_t bytes = hash_listed_files(listing, dataset, options, observer);
  listing.check_unchanged(options.hashes_files ? os::threads_within(options.most_threads) : 1);

  bool skipped_links = false;
  for (const auto& [path, kind] : listing.left_out()) {
    observer.on_left_out(folder, path, kind);
    skipped_links = skipped_links || kind == os::EntryKind::link;
  }
  if (!consume) return bytes;
  if (listing.file_after(nullptr) == nullptr) {
    throw with_hint(InputError("the folder has no files{}",
                               spec.excluded.empty() ? "" : " that --exclude leaves in"),
                    skipped_links
                        ? "its symbolic links were skipped; take a new root with --links follow"
                        : "");
  }
  LineSource lines(ByteInput(std::make_unique<FolderLines>(listing)), {.exact = true});
  consume(lines);
  return bytes;
}

FolderFile hash_as_in_folder(const std::string& location, const Spec& spec,
                             const ReadOptions& options, DatasetObserver& observer,
                             FileSink* sink) {
  const bool follows_links = spec.links == Links::follow;
  const auto status = [&] {
    return at_place(location, [&] { return os::status_at(location, follows_links); });
  };
  const os::EntryStatus before = status();
  FolderEntry entry{location, before.kind, follows_links};
  at_place(location, [&] {
    if (entry.kind == os::EntryKind::missing)
      throw with_hint(InputError("there is no such file; a path starts inside the folder"),
                      "for `verify`, --record-file says where the file is");
    if (entry.kind == os::EntryKind::link && spec.links == Links::record) {
      entry.digest = hash_link(location);
    } else if (entry.kind != os::EntryKind::file) {
      throw InputError("it is not a regular file, so it has no record");
    } else if (!spec.chunk_size) {
      entry.digest = hash_file(location);
    }
  });

  if (entry.kind == os::EntryKind::file && spec.chunk_size) {
    os::wait_for_next_tick(before.version);
    entry.size = before.version.size;
    entry.stamp = stamp_of(before.version);
    const NextFile only = [&](const FolderEntry* last) {
      return last == nullptr ? &entry : nullptr;
    };
    find_chunk_roots("", only, spec, options, observer, sink);
    if (stamp_of(status().version) != entry.stamp)
      throw InputError("{}: the file changed while it was read", printable(location));
  }
  FolderFile file;
  entry.describe(file);
  return file;
}

}  // namespace vkmr
