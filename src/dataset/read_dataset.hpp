#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/read_input.hpp"
#include "dataset/read_options.hpp"
#include "formats/folder_files.hpp"
#include "os/folder.hpp"

namespace vkmr {

/// The files or folders whose records, in this order, make one tree.
struct Dataset {
  std::vector<std::string> names;
  Spec spec;
  SpecOrigin origin = SpecOrigin::typed;
  /// If not null, the first name is a pipe that has been opened already, to look at its start. The
  /// first reading takes it.
  std::shared_ptr<std::optional<ByteInput>> opened;
  /// The paths at which this run will save something. A folder must not hold any of them.
  std::vector<std::string> outputs;
  /// If not null, it is shown the files of the folder.
  FileSink* file_sink = nullptr;
};

/// The name of the dataset in messages.
std::string display_name(const Dataset& dataset);

/// Hears what a user should know about the reading. `name` is that of a file or folder.
class DatasetObserver {
 public:
  virtual ~DatasetObserver() = default;

  virtual void on_changes(std::string_view name, const InputChanges&) = 0;
  virtual void on_left_out(std::string_view name, std::string_view path, os::EntryKind) = 0;
  /// Who has hashed the chunks of a folder's files.
  virtual void on_runs(const RunReport& /*report*/) {}

  /// An override must call `work`. Meanwhile, any thread may call `progress`.
  virtual void watch(const std::function<ReadProgress()>& progress,
                     const std::function<void()>& work) = 0;
};

/// Lets `consume` take the records, from one source after another, and returns the bytes that were
/// read. Errors name their file.
std::uint64_t read_dataset(const Dataset& dataset, const ReadOptions& options,
                           DatasetObserver& observer, const RecordConsumer& consume);

}  // namespace vkmr
