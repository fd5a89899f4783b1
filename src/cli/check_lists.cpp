#include "cli/check_lists.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "cli/console.hpp"
#include "cli/each_file.hpp"
#include "cli/files.hpp"
#include "cli/messages.hpp"
#include "cli/tree_runner.hpp"
#include "dataset/named_input.hpp"
#include "formats/check_list.hpp"
#include "job/states.hpp"

namespace vkmr::cli {
namespace {

/// So that a list of any length takes little memory.
constexpr std::size_t kLinesAtOnce = 16384;

/// Where it cannot be told, reading the file gives the cause.
bool is_of_kind(const std::string& name, os::EntryKind kind) {
  try {
    return name != kStandardInput && os::kind_at(name) == kind;
  } catch (const InputError&) {
    return false;
  }
}

class ListCheck {
 public:
  ListCheck(const Options& options, TreeRunner& runner, const std::string& list)
      : options_(options), runner_(runner), list_(list) {}

  ExitCode run() && {
    bool is_readable = true;
    try {
      for_each_line(list_, [&](std::string_view line, std::uint64_t number) { add(line, number); });
    } catch (const InputError& error) {
      tell(describe(error));
      is_readable = false;
    }
    check_pending();
    return is_readable ? summarise() : ExitCode::bad_input;
  }

 private:
  void add(std::string_view text, std::uint64_t number) {
    if (trimmed(text).empty() || text.starts_with('#')) return;
    try {
      add(parse_check_line(text.substr(text.find_first_not_of(" \t"))));
    } catch (const InputError& error) {
      // Data that was given in place of a list would have one message for each of its lines.
      constexpr std::uint64_t kMostNamed = 5;
      if (++bad_lines_ <= kMostNamed)
        tell(formatted("{}: line {}: {}", display_name(list_), number, error.what()));
    }
    if (lines_.size() == kLinesAtOnce) check_pending();
  }

  void add(CheckLine line) {
    const std::vector<std::string>& names = line.names;
    if (list_ == kStandardInput &&
        std::find(names.begin(), names.end(), kStandardInput) != names.end()) {
      throw InputError("it is for standard input, which holds the list");
    }

    const auto is_missing = [](const std::string& name) {
      return is_of_kind(name, os::EntryKind::missing);
    };
    if (options_.ignore_missing && std::all_of(names.begin(), names.end(), is_missing)) {
      ++missing_;
      return;
    }
    Spec format = line.tag ? line.tag->spec : options_.spec;
    if (!line.tag && is_of_kind(names.front(), os::EntryKind::folder))
      format = {.scheme = format.scheme,
                .sorts_leaves = format.sorts_leaves,
                .lists_folders = true,
                .links = format.links};
    datasets_.push_back({names, format});
    lines_.push_back(std::move(line));
  }

  void check_pending() {
    for_each_file(datasets_, options_.engine, [&](std::size_t position, bool has_company) {
      const std::string name = joined(datasets_[position].names, " + ");
      const std::string_view verdict = check(datasets_[position], lines_[position], has_company);
      if (!options_.status && (verdict != kOk || !options_.quiet))
        print(for_terminal(verdict_line(name, verdict)));
    });
    checked_ += lines_.size();
    datasets_.clear();
    lines_.clear();
  }

  std::string_view check(const Dataset& dataset, const CheckLine& line, bool has_company) {
    try {
      const SavedState start = new_state(dataset.spec);
      const TreeResult result = runner_.run(dataset, start, {.keeps_to_one_thread = has_company});
      // In the bitcoin scheme, a list with a repeated tail has the same root.
      const bool has_size = !line.tag || line.tag->records == result.records();
      if (has_size && in_order(result.root.value(), start.order()) == line.root) {
        if (!line.tag && options_.scheme == nullptr)
          at_place(display_name(dataset),
                   [&] { refuse_ambiguous_root(result.state.range, result.leaves); });
        return kOk;
      }
      if (!line.tag) has_untagged_mismatch_ = true;
    } catch (const EmptyTreeError& error) {
      if (!options_.status) tell(describe(error));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::device) throw;
      if (error.kind() == ErrorKind::bad_input || !options_.status) tell(describe(error));
      if (error.kind() == ErrorKind::bad_input) {
        ++unreadable_;
        return "FAILED open or read";
      }
    }
    ++mismatches_;
    return "FAILED";
  }

  [[nodiscard]] ExitCode summarise() const {
    const auto say = [&](std::string_view message) {
      tell(formatted("{}: {}", display_name(list_), message));
    };
    if (checked_ == 0)
      say(missing_ > 0 ? "no file was checked, since none exists"
                       : "it has no line of vkmr's to check");
    if (!options_.status) {
      if (bad_lines_ > 0) say(formatted("{} could not be understood", counted(bad_lines_, "line")));
      if (unreadable_ > 0)
        say(formatted("{} could not be read", counted(unreadable_, "listed file")));
      if (mismatches_ > 0) say(formatted("{} did NOT match", counted(mismatches_, "root")));
      if (has_untagged_mismatch_)
        say("a line without --tag holds no options, so give those that it was made with");
    }
    if (checked_ == 0 || bad_lines_ > 0 || unreadable_ > 0) return ExitCode::bad_input;
    return mismatches_ > 0 ? ExitCode::mismatch : ExitCode::success;
  }

  static constexpr std::string_view kOk = "OK";

  const Options& options_;
  TreeRunner& runner_;
  const std::string& list_;
  // Not yet checked.
  std::vector<Dataset> datasets_;
  std::vector<CheckLine> lines_;

  std::uint64_t checked_ = 0;
  std::uint64_t missing_ = 0;
  std::uint64_t bad_lines_ = 0;
  std::atomic<std::uint64_t> unreadable_ = 0;
  std::atomic<std::uint64_t> mismatches_ = 0;
  std::atomic<bool> has_untagged_mismatch_ = false;
};

}  // namespace

ExitCode check_lists(const Options& options) {
  TreeRunner runner(options);
  ExitCode gravest = ExitCode::success;
  for (const Dataset& list : datasets_of(options)) {
    gravest = std::max(gravest, ListCheck(options, runner, list.names.front()).run());
  }
  return gravest;
}

}  // namespace vkmr::cli
