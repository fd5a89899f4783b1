#include "dataset/read_dataset.hpp"

#include <utility>

#include "archive/decompress.hpp"
#include "dataset/folder_records.hpp"
#include "dataset/joined_lines.hpp"
#include "dataset/named_input.hpp"
#include "input/line_error.hpp"

namespace vkmr {
namespace {

/// Each way of reading returns the bytes that it has read.
struct DatasetReader {
  const Dataset& dataset;
  const ReadOptions& options;
  DatasetObserver& observer;
  const RecordConsumer& consume;

  [[nodiscard]] ByteInput open(const std::string& name) const {
    const auto& opened = dataset.opened;
    ByteInput input = opened && *opened ? *std::exchange(*opened, std::nullopt) : open_input(name);
    if (dataset.spec.decompresses) decompress_if_compressed(input, options.most_threads);
    return input;
  }

  void consume_in_view(BatchSource& source) const {
    // Watching may take a thread, which a short input would notice.
    if (source.remaining().value_or(UINT64_MAX) <= kMiB) return consume(source);
    observer.watch([&] { return source.progress(); }, [&] { consume(source); });
  }

  [[nodiscard]] std::uint64_t read(ByteInput input, std::string_view name) const {
    const InputChanges changes = read_input(
        std::move(input), dataset.spec, [&](BatchSource& source) { consume_in_view(source); },
        dataset.origin);
    observer.on_changes(name, changes);
    return changes.bytes;
  }

  [[nodiscard]] std::uint64_t read_file(const std::string& name) const {
    try {
      return read(open(name), name);
    } catch (const InputError&) {
      if (name != kStandardInput && os::kind_at(name) == os::EntryKind::folder)
        throw with_hint(InputError("cannot read: Is a directory"),
                        "`vkmr sum` or -r gives a folder's root");
      throw;
    }
  }

  /// Chunks run on from one file into the next.
  [[nodiscard]] std::uint64_t read_joined_chunks() const {
    const std::vector<std::string>& names = dataset.names;
    std::vector<FilePart> parts;
    for (const std::string& name : names) {
      std::optional<FilePart> part;
      if (!dataset.spec.decompresses) reading(name, [&] { part = FilePart::of(name); });
      if (!part) {
        const auto open_part = [&](const std::string& one) { return open(one); };
        return read(ByteInput(joined_source(names, open_part)), names.front());
      }
      parts.push_back(std::move(*part));
    }
    return read(ByteInput(joined_storage(std::move(parts))), names.front());
  }

  [[nodiscard]] std::uint64_t read_joined_lines(const JoinedLines& joined) const {
    LineSource source(ByteInput(joined_storage(joined.parts)), dataset.spec);
    try {
      source.input().read_unchanged([&] { consume_in_view(source); });
    } catch (const LineError&) {
      find_bad_part();
      throw;
    } catch (const NulError&) {
      find_bad_part();
      throw;
    }

    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < joined.parts.size(); ++i) {
      observer.on_changes(joined.parts[i].name, joined.changes[i]);
      bytes += joined.parts[i].version.size;
    }
    const Tally tally = source.tally();
    observer.on_changes(display_name(dataset), {.dropped_crs = tally.dropped_crs,
                                                .blank_lines = tally.lines - tally.records});
    return bytes;
  }

  /// Reads the parts again without hashing them, so that the error names its file and line.
  void find_bad_part() const {
    const auto skip_all = [](BatchSource& source) { source.skip_records(UINT64_MAX); };
    for (const std::string& name : dataset.names)
      reading(name, [&] { read_input(open(name), dataset.spec, skip_all, dataset.origin); });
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

std::uint64_t read_dataset(const Dataset& dataset, const ReadOptions& options,
                           DatasetObserver& observer, const RecordConsumer& consume) {
  const DatasetReader reader{dataset, options, observer, consume};
  if (dataset.names.size() > 1 && !dataset.spec.lists_folders) {
    if (dataset.spec.chunk_size) return reader.read_joined_chunks();
    if (const auto joined = JoinedLines::of(dataset, options))
      return reader.read_joined_lines(*joined);
  }
  std::uint64_t bytes = 0;
  for (const std::string& name : dataset.names) {
    const std::string place = place_of(name, dataset.spec);
    reading(place, [&] {
      bytes += dataset.spec.lists_folders ? read_folder(place, dataset, options, observer, consume)
                                          : reader.read_file(name);
    });
  }
  return bytes;
}

}  // namespace vkmr
