#include "job/inputs.hpp"

#include <algorithm>

#include "archive/decompress.hpp"
#include "dataset/folder_records.hpp"
#include "dataset/named_input.hpp"
#include "formats/checkpoint.hpp"
#include "formats/text_file.hpp"

namespace vkmr {
namespace {

std::vector<std::string> describe_changes(const InputChanges& changes, const Spec& spec) {
  std::vector<std::string> dropped;
  if (changes.mark.size > 0 && !changes.mark.utf16) dropped.emplace_back("a UTF-8 byte order mark");
  if (changes.dropped_crs > 0)
    dropped.push_back("the CR of " + counted(changes.dropped_crs, "CRLF line end"));
  if (changes.blank_lines > 0)
    dropped.push_back(
        counted(changes.blank_lines, spec.nul_separated ? "empty record" : "blank line"));

  std::vector<std::string> parts;
  if (changes.mark.utf16) parts.emplace_back("converted UTF-16 to UTF-8");
  if (changes.title_lines > 0)
    parts.push_back(
        formatted("skipped {} of titles or header", counted(changes.title_lines, "line")));
  if (!dropped.empty()) parts.push_back(formatted("dropped {}", joined(dropped, ", ")));
  if (changes.lacks_witnesses)
    parts.emplace_back(
        "it has a witness commitment but no witnesses; only the header's root was checked");
  if (changes.still_packed)
    parts.push_back(
        formatted("hashed {} data without unpacking it", name_of(*changes.still_packed)));
  return parts;
}

class ReadingNotes final : public DatasetObserver {
 public:
  ReadingNotes(const Dataset& dataset, Events& events) : dataset_(dataset), events_(events) {}

  void on_changes(std::string_view name, const InputChanges& changes) override {
    leaves_ = std::max(leaves_, changes.leaves);
    if (const auto parts = describe_changes(changes, dataset_.spec); !parts.empty())
      note(name, joined(parts, "; "));
  }

  void on_left_out(std::string_view name, std::string_view path, os::EntryKind kind) override {
    if (++left_out_ > kMostNamed) return;
    note(name, formatted("left out the {} {}",
                         kind == os::EntryKind::link ? "symbolic link" : "special file",
                         printable(path)));
  }

  void watch(const std::function<ReadProgress()>& progress,
             const std::function<void()>& work) override {
    events_.watch(progress, work);
  }

  void on_runs(const RunReport& report) override { report_.add(report); }

  Reading finish(std::uint64_t bytes) {
    if (left_out_ > kMostNamed) {
      note(dataset_.names.back(),
           formatted("left out {} symbolic links and special files in all", left_out_));
    }
    return {bytes, leaves_, report_};
  }

 private:
  static constexpr std::uint64_t kMostNamed = 20;

  void note(std::string_view name, std::string_view message) {
    events_.note(formatted("{}: {}", display_name(name), message));
  }

  const Dataset& dataset_;
  Events& events_;
  LeafEvidence leaves_ = LeafEvidence::none;
  std::uint64_t left_out_ = 0;
  RunReport report_;
};

ReadOptions read_options(const Context& context, FolderFiles files) {
  const EngineChoice& choice = context.choice();
  return {context.most_threads(), files == FolderFiles::hashed,
          choice.cross_check || lower_case(choice.device) == "reference",
          std::bind_front(&Context::engine_for, &context),
          std::bind_front(&Events::asks_to_stop, &context.events())};
}

}  // namespace

bool Inputs::include_standard_input() const {
  return names.empty() || std::find(names.begin(), names.end(), kStandardInput) != names.end();
}

std::vector<Dataset> Inputs::datasets(const Spec& settled) const {
  const auto spec_for = [&](const std::string& name) {
    return are_sums && !is_of_kind(name, os::EntryKind::folder) ? settled.for_one_file() : settled;
  };
  const std::string standard_input(kStandardInput);
  if (names.empty() && spec_for(standard_input).lists_folders)
    throw InputError("-r needs a FOLDER");
  if (names.empty()) return {{{standard_input}, spec_for(standard_input)}};
  if (are_joined) return {{names, settled}};
  std::vector<Dataset> all;
  all.reserve(names.size());
  for (const std::string& name : names) all.push_back({{name}, spec_for(name)});
  return all;
}

void for_each_dataset(std::span<const Dataset> datasets, const Context& context,
                      const std::function<void(std::size_t position, Context&)>& action,
                      const std::function<void(std::size_t position, const Error&)>& on_failure) {
  const auto size_of = [&](std::size_t position) {
    const std::vector<std::string>& names = datasets[position].names;
    const bool is_one_file = names.size() == 1 && names.front() != kStandardInput;
    return is_one_file ? os::size_of_separate_file(names.front()) : std::nullopt;
  };
  const auto is_serial = [&](std::size_t position) {
    return datasets[position].spec.decompresses &&
           is_serial_archive(datasets[position].names.front());
  };
  context.build_trees({.count = datasets.size(),
                       .size_of = size_of,
                       .is_serial = is_serial,
                       .on_failure = on_failure},
                      action);
}

Failure for_each_dataset(std::span<const Dataset> datasets, const Context& context,
                         const std::function<void(std::size_t position, Context&)>& action) {
  Failure gravest;
  for_each_dataset(datasets, context, action, [&](std::size_t /*position*/, const Error& error) {
    context.events().fail(error);
    gravest = std::max(gravest, Failure(error.kind()));
  });
  return gravest;
}

Reading read_records(const Dataset& dataset, const Context& context, const RecordConsumer& consume,
                     FolderFiles files) {
  ReadingNotes notes(dataset, context.events());
  return notes.finish(read_dataset(dataset, read_options(context, files), notes, consume));
}

void read_folder_files(const std::string& folder, const Spec& spec, const Context& context,
                       FileSink& sink, FolderFiles files) {
  read_records({.names = {folder}, .spec = spec, .file_sink = &sink}, context, nullptr, files);
}

FolderFile read_one_file(const std::string& location, const Spec& spec, const Context& context,
                         FileSink* sink) {
  const Dataset dataset{{location}, spec};
  ReadingNotes notes(dataset, context.events());
  return hash_as_in_folder(location, spec, read_options(context, FolderFiles::hashed), notes, sink);
}

std::string record_of_file(const std::string& location, std::string_view path, const Spec& spec,
                           const Context& context) {
  FolderFile file = read_one_file(location, spec, context);
  file.path = path_as_recorded(path);
  return folder_record(file);
}

bool is_of_kind(const std::string& name, os::EntryKind kind) {
  try {
    return name != kStandardInput && os::kind_at(name) == kind;
  } catch (const InputError&) {
    return false;
  }
}

void for_each_line(const std::string& name,
                   const std::function<void(std::string_view, std::uint64_t)>& take) {
  // A tagged line may have all the names of a command line, and this is more than that.
  constexpr std::size_t kLongestLine = 16 * kMiB;
  reading(name, [&] {
    ByteInput input = open_input(name);
    read_as_text(input);
    std::string line;
    input.read_unchanged([&] {
      for (std::uint64_t number = 1; !input.stream().peek().empty(); ++number) {
        line.clear();
        input.stream().read_line('\n', [&](Bytes piece) {
          line += text_of(piece);
          if (line.size() > kLongestLine)
            throw InputError("line {}: the limit of a line is {}", number,
                             format_size(kLongestLine));
        });
        if (line.ends_with('\r')) line.pop_back();
        if (number == 1 && is_private_key(line))
          throw InputError("this is a private key, not a list");
        take(without_mark(line), number);
      }
    });
  });
}

bool GivenRecord::is_on_standard_input() const { return is_file && text == kStandardInput; }

std::string GivenRecord::read() const {
  if (!is_file) return text;
  constexpr std::size_t kLargestRecordFile = 256 * kMiB;
  std::string bytes;
  reading(text, [&] {
    const ByteInput input = open_input(text);
    input.read_unchanged([&] {
      input.stream().read_count(kLargestRecordFile + 1,
                                [&](Bytes piece) { bytes += text_of(piece); });
    });
    check_size(bytes, kLargestRecordFile, "record file");
  });
  return bytes;
}

std::vector<std::string> describe_repeats(const RowLedger::Repeats& repeats,
                                          const std::vector<std::string>& names,
                                          std::string_view noun) {
  const auto name_of = [&](RowLedger::Place place) {
    const std::string line = formatted("{} {}", noun, place.line);
    return names.size() > 1 ? formatted("{} of {}", line, display_name(names[place.part])) : line;
  };
  const std::string in_column =
      repeats.column > 0U ? formatted(" in column {}", *repeats.column + 1) : "";
  std::vector<std::string> sentences;
  sentences.reserve(repeats.earliest.size());
  for (const auto& [later, first] : repeats.earliest) {
    sentences.push_back(formatted("{} repeats {}{}", name_of(later),
                                  repeats.column ? formatted("the address{} of ", in_column) : "",
                                  name_of(first)));
  }
  if (repeats.count > sentences.size())
    sentences.push_back(formatted("{} rows in all are repeats{}", repeats.count, in_column));
  if (repeats.is_partial) {
    sentences.push_back(
        formatted("repeats were sought only among the first {} rows", RowLedger::kMostCompared));
  }
  return sentences;
}

void warn_about_rows(RowLedger& rows, const Dataset& dataset, Events& events) {
  for (const RowLedger::Repeats& repeats : rows.repeats()) {
    for (const std::string& sentence : describe_repeats(repeats, dataset.names, "line"))
      events.warn(formatted("{}: warning: {}", display_name(dataset), sentence));
  }
  if (const auto place = rows.first_of_several_lines()) {
    events.warn(
        formatted("{}: warning: the row of line {} goes on over further lines, as others may; "
                  "check that no stray quote has joined rows",
                  display_name(dataset.names[place->part]), place->line));
  }
}

}  // namespace vkmr
