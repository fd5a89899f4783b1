#include "dataset/read_dataset.hpp"

#include <atomic>
#include <utility>

#include "dataset/decompress.hpp"
#include "dataset/folder_lines.hpp"
#include "dataset/joined_files.hpp"
#include "dataset/named_input.hpp"

namespace vkmr {
namespace {

/// Each way of reading returns the bytes that it has read.
struct DatasetReader {
  const Spec& spec;
  std::optional<ByteInput>* opened;
  DatasetObserver& observer;
  const RecordConsumer& consume;

  [[nodiscard]] ByteInput open(const std::string& name) const {
    ByteInput input =
        opened != nullptr && *opened ? *std::exchange(*opened, std::nullopt) : open_input(name);
    if (spec.decompresses) decompress_if_compressed(input);
    return input;
  }

  void consume_watched(BatchSource& source) const {
    // Watching may take a thread, which a short input would notice.
    if (source.remaining().value_or(UINT64_MAX) <= kMiB) return consume(source);
    observer.watch([&] { return source.progress(); }, [&] { consume(source); });
  }

  [[nodiscard]] std::uint64_t read_file(const std::string& name) const {
    try {
      const InputChanges changes =
          read_input(open(name), spec, [&](BatchSource& source) { consume_watched(source); });
      observer.on_changes(name, changes);
      return changes.bytes;
    } catch (const InputError&) {
      if (name != kStandardInput && os::kind_at(name) == os::EntryKind::folder)
        throw IsFolderError();
      throw;
    }
  }

  /// Chunks run on from one file into the next.
  [[nodiscard]] std::uint64_t read_joined(std::span<const std::string> names) const {
    const auto open_part = [&](const std::string& name) { return open(name); };
    std::unique_ptr<Storage> storage = spec.decompresses ? nullptr : joined_storage(names);
    ByteInput input =
        storage ? ByteInput(std::move(storage)) : ByteInput(joined_source(names, open_part));
    const InputChanges changes =
        read_input(std::move(input), spec, [&](BatchSource& source) { consume_watched(source); });
    observer.on_changes(names.front(), changes);
    return changes.bytes;
  }

  [[nodiscard]] std::uint64_t read_folder(const std::string& name,
                                          const std::optional<FileHashing>& hashing) const {
    FolderListing listing(name);
    std::atomic<std::uint64_t> bytes = 0;
    if (hashing) {
      observer.watch([&] { return ReadProgress{bytes}; },
                     [&] { hash_files(listing, *hashing, bytes); });
      look_for_own_output(name, listing);
    } else {
      while (!listing.take_files(/*may_wait=*/true).empty()) {
      }
    }
    for (const auto& [path, kind] : listing.left_out()) observer.on_left_out(name, path, kind);
    LineSource lines(ByteInput(folder_lines(listing)), {.exact = true});
    consume(lines);
    return bytes;
  }

  /// A shell has just emptied such a file, so the other files need no look.
  void look_for_own_output(const std::string& name, const FolderListing& listing) const {
    if (!os::File::standard_output().version()) return;
    const Digest of_nothing =
        parse_digest("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    for (const FolderEntry* file = nullptr; (file = listing.file_after(file)) != nullptr;) {
      if (file->digest != of_nothing) continue;
      std::string path;
      file->append_path(path);
      if (!os::size_of_separate_file(listing.root() + path)) observer.on_own_output(name, path);
    }
  }
};

}  // namespace

std::string display_name(const Dataset& dataset) {
  const std::string first = display_name(dataset.names.front());
  return dataset.names.size() == 1 ? first
                                   : formatted("{} and {} more", first, dataset.names.size() - 1);
}

std::uint64_t read_dataset(const Dataset& dataset, const std::optional<FileHashing>& hashing,
                           DatasetObserver& observer, const RecordConsumer& consume) {
  const DatasetReader reader{dataset.spec, dataset.opened.get(), observer, consume};
  if (dataset.spec.chunk_size && dataset.names.size() > 1) return reader.read_joined(dataset.names);
  std::uint64_t bytes = 0;
  for (const std::string& name : dataset.names) {
    reading(name, [&] {
      bytes +=
          dataset.spec.lists_folders ? reader.read_folder(name, hashing) : reader.read_file(name);
    });
  }
  return bytes;
}

}  // namespace vkmr
