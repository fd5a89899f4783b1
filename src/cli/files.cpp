#include "cli/files.hpp"

#include "cli/console.hpp"
#include "cli/messages.hpp"
#include "cli/progress.hpp"
#include "dataset/named_input.hpp"
#include "formats/check_list.hpp"
#include "formats/saved_tree.hpp"
#include "formats/text_file.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

class ReadingMessages final : public DatasetObserver {
 public:
  ReadingMessages(const Options& options, const Spec& format, bool has_company)
      : options_(options), format_(format), has_company_(has_company) {}

  void on_changes(std::string_view name, const InputChanges& changes) override {
    leaves = std::max(leaves, changes.leaves);
    if (const auto notice = describe(changes, format_);
        notice && !options_.quiet && !options_.status) {
      tell(formatted("{}: {}", display_name(name), *notice));
    }
  }

  void on_left_out(std::string_view name, std::string_view path, os::EntryKind kind) override {
    if (++left_out_ > kMostNamed) return;
    notify(name, formatted("left out the {} {}",
                           kind == os::EntryKind::link ? "symbolic link" : "special file",
                           printable(path)));
  }

  void watch(const std::function<ReadProgress()>& progress,
             const std::function<void()>& work) override {
    std::optional<Progress> shown;
    if (!has_company_ && !options_.status) shown.emplace(progress);
    work();
  }

  void finish(const Dataset& dataset) const {
    if (left_out_ <= kMostNamed) return;
    notify(dataset.names.back(),
           formatted("left out {} symbolic links and special files in all", left_out_));
  }

  LeafEvidence leaves = LeafEvidence::none;

 private:
  static constexpr std::uint64_t kMostNamed = 20;

  void warn(std::string_view name, std::string_view warning) const {
    if (!options_.status) tell(formatted("{}: warning: {}", display_name(name), warning));
  }

  void notify(std::string_view name, std::string_view notice) const {
    if (!options_.quiet && !options_.status) tell(formatted("{}: {}", display_name(name), notice));
  }

  const Options& options_;
  const Spec& format_;
  bool has_company_;
  std::uint64_t left_out_ = 0;
};

}  // namespace

std::vector<Dataset> datasets_of(const Options& options) {
  if (options.files.empty()) return {{{std::string(kStandardInput)}, options.spec}};
  if (options.concat) return {{options.files, options.spec}};
  std::vector<Dataset> datasets;
  datasets.reserve(options.files.size());
  for (const std::string& file : options.files) datasets.push_back({{file}, options.spec});
  return datasets;
}

std::string only_file(const Options& options) {
  return options.files.empty() ? std::string(kStandardInput) : options.files.front();
}

void refuse_saved_trees(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (name != kStandardInput && is_saved_tree(name))
      throw InputError("{}: it is a saved tree, not data", printable(name));
  }
}

unsigned reading_threads(const Options& options) {
  return os::affordable_threads(options.engine.tuning.threads.value_or(os::usable_processors()));
}

bool reads_standard_input(const Options& options) {
  return options.files.empty() || std::find(options.files.begin(), options.files.end(),
                                            kStandardInput) != options.files.end();
}

std::uint64_t with_records(const Dataset& dataset, const Options& options,
                           const std::optional<FileHashing>& hashing, bool has_company,
                           const RecordConsumer& consume, LeafEvidence* leaves) {
  ReadingMessages messages(options, dataset.spec, has_company);
  const std::uint64_t bytes = read_dataset(dataset, hashing, messages, consume);
  messages.finish(dataset);
  if (leaves != nullptr) *leaves = messages.leaves;
  return bytes;
}

void for_each_line(const std::string& name,
                   const std::function<void(std::string_view, std::uint64_t)>& take) {
  // More than any command line, whose names a tagged line may have.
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
        take(without_mark(line), number);
      }
    });
  });
}

std::string result_for(const Options& options, std::string_view result, const Dataset& dataset) {
  return options.files.empty() || options.concat
             ? formatted("{}\n", result)
             : for_terminal(checksum_line(result, dataset.names.front()));
}

}  // namespace vkmr::cli
