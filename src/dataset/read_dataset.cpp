#include "dataset/read_dataset.hpp"

#include <utility>

#include "dataset/decompress.hpp"
#include "dataset/folder_records.hpp"
#include "dataset/joined_files.hpp"
#include "dataset/named_input.hpp"

namespace vkmr {
namespace {

/// Each way of reading returns the bytes that it has read.
struct DatasetReader {
  const Spec& spec;
  SpecOrigin origin;
  std::optional<ByteInput>* opened;
  DatasetObserver& observer;
  const RecordConsumer& consume;

  [[nodiscard]] ByteInput open(const std::string& name) const {
    ByteInput input =
        opened != nullptr && *opened ? *std::exchange(*opened, std::nullopt) : open_input(name);
    if (spec.decompresses) decompress_if_compressed(input);
    return input;
  }

  [[nodiscard]] std::uint64_t read(ByteInput input, std::string_view name) const {
    const auto take = [&](BatchSource& source) {
      // Watching may take a thread, which a short input would notice.
      if (source.remaining().value_or(UINT64_MAX) <= kMiB) return consume(source);
      observer.watch([&] { return source.progress(); }, [&] { consume(source); });
    };
    const InputChanges changes = read_input(std::move(input), spec, take, origin);
    observer.on_changes(name, changes);
    return changes.bytes;
  }

  [[nodiscard]] std::uint64_t read_file(const std::string& name) const {
    try {
      return read(open(name), name);
    } catch (const InputError&) {
      if (name != kStandardInput && os::kind_at(name) == os::EntryKind::folder)
        throw with_hint(InputError("cannot read: Is a directory"), "-r gives a folder's root");
      throw;
    }
  }

  /// Chunks run on from one file into the next.
  [[nodiscard]] std::uint64_t read_joined(std::span<const std::string> names) const {
    const auto open_part = [&](const std::string& name) { return open(name); };
    std::unique_ptr<Storage> storage = spec.decompresses ? nullptr : joined_storage(names);
    return read(
        storage ? ByteInput(std::move(storage)) : ByteInput(joined_source(names, open_part)),
        names.front());
  }
};

/// A name as messages should get it. A folder named `-` is not standard input.
std::string place_of(const std::string& name, const Spec& spec) {
  return spec.lists_folders && name == kStandardInput ? "./-" : name;
}

}  // namespace

std::string display_name(const Dataset& dataset) {
  const std::string first = display_name(place_of(dataset.names.front(), dataset.spec));
  return dataset.names.size() == 1 ? first
                                   : formatted("{} and {} more", first, dataset.names.size() - 1);
}

std::uint64_t read_dataset(const Dataset& dataset, const std::optional<FileHashing>& hashing,
                           DatasetObserver& observer, const RecordConsumer& consume) {
  const DatasetReader reader{dataset.spec, dataset.origin, dataset.opened.get(), observer, consume};
  if (dataset.spec.chunk_size && dataset.names.size() > 1) return reader.read_joined(dataset.names);
  std::uint64_t bytes = 0;
  for (const std::string& name : dataset.names) {
    const std::string place = place_of(name, dataset.spec);
    reading(place, [&] {
      bytes += dataset.spec.lists_folders ? read_folder(place, dataset, hashing, observer, consume)
                                          : reader.read_file(name);
    });
  }
  return bytes;
}

}  // namespace vkmr
