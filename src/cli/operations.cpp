#include "cli/operations.hpp"

#include <algorithm>
#include <array>

namespace vkmr::cli {
namespace {

// A command's name can no longer be given as a file name, so a new one is a step in the changelog.
constexpr std::array kCommands = std::to_array<Command>({
    {"", "[FILE...]", "Print the Merkle root of the lines of each FILE, or of standard input"},
    {"sum", "[PATH...]", "Print a root for any file or folder, byte for byte"},
    {"repair", "PATH", "Make a file or folder match a saved tree, and fetch only what is wrong"},
    {"prove", "[FILE]", "Print proofs that records are in a tree, or that it only grew"},
    {"verify", "[FILE]", "Check proofs or a whole log against a root or key that you trust"},
    {"count", "[FILE...]", "Count the records without hashing them"},
    {"merge", "STATE...", "Join states or saved trees, in any order, and print their root"},
    {"devices", "", "List what --device can choose"},
    {"bench", "", "Measure each device against its own limits"},
});

bool is_listed(std::string_view flag, std::string_view list) {
  for (std::size_t at = 0; (at = list.find(flag, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + flag.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

/// The options that decide a root, with a space after each.
std::string spec_flags(std::string_view except = "") {
  std::string flags;
  for (const Option& option : all_options()) {
    if (option.of_spec != nullptr && !is_listed(option.name(), except))
      flags.append(option.name()) += ' ';
  }
  return flags;
}

std::vector<Operation> make_operations() {
  const std::string engines =
      "--device --threads --batch-size --slice-size --reduction --cross-check --quiet ";
  const std::string hashing = spec_flags() + engines;
  const std::string sums = engines + "--scheme --chunk-size --salt --links --exclude --stats ";
  const std::string data =
      hashing + "--concat --expect --resume --create --skip-saved --save-state --stats ";
  const std::string signatures = "--checkpoint --key --witness --quorum --contact ";
  constexpr std::string_view kSubjects =
      "--index --indexes-from --record --record-file --records-from --address --path --all "
      "--consistency";
  const std::string proofs =
      formatted("{} --format --block-height --block-header {}", kSubjects, signatures);
  constexpr std::string_view kQuorum = "--quorum --witness";
  constexpr std::string_view kSkipSaved = "--skip-saved --resume";
  constexpr std::string_view kCreate = "--create --resume";
  constexpr std::string_view kOrigin = "--origin --sign";

  return {
      {"", "--check", hashing + "--prefix --ignore-missing --status --stats", {}, {}, run_check},
      {"", "--diff", hashing + "--concat --json --status", {}, {}, run_diff},
      {"",
       "",
       data + signatures + "--tag --json --save-tree --first-index --prefix --sign --origin",
       {kQuorum, kSkipSaved, kCreate, kOrigin, "--contact --checkpoint", "--key --checkpoint",
        "--first-index --save-state"},
       {"--tag --json --sign", "--first-index --sign", "--first-index --tag",
        "--first-index --resume", "--first-index --expect", "--first-index --save-tree",
        "--first-index --checkpoint"},
       run_root},
      {"sum", "--check", sums + "--ignore-missing --status", {}, {}, run_check_of_sums},
      {"sum",
       "",
       sums + "--expect --save-tree --json --sign --origin",
       {kOrigin},
       {"--json --sign"},
       run_sum},
      {"repair",
       "",
       engines + "--tree --from --expect --dry-run --force --json",
       {},
       {},
       run_repair},
      {"prove",
       "--tree",
       spec_flags() + proofs + "--size --expect --threads --quiet",
       {kQuorum},
       {kSubjects},
       run_prove_from_tree},
      {"prove", "", data + proofs, {kQuorum, kSkipSaved, kCreate}, {kSubjects}, run_prove},
      {"verify",
       "--log",
       signatures + "--scheme --old-checkpoint --resume --save-state --create --start --entries "
                    "--device --threads --json --quiet",
       {kQuorum, kCreate},
       {},
       run_audit},
      {"verify",
       "",
       signatures + "--scheme --input --types --decimals --encoding --delimiter --root --size "
                    "--block-header --old-root "
                    "--old-size --old-checkpoint --record --record-file --leaf --path "
                    "--recursive --chunk-size --links --threads --json --quiet",
       {kQuorum, "--old-size --old-root"},
       {"--root --checkpoint --block-header", "--old-checkpoint --old-root",
        "--record --record-file --leaf", "--path --record --leaf"},
       run_verify},
      {"count",
       "",
       spec_flags("--scheme --salt --sort --no-sort") + "--concat --threads --quiet",
       {},
       {},
       run_count},
      {"merge",
       "",
       "--expect --scheme --size --save-state --json --sign --origin",
       {kOrigin},
       {"--json --sign"},
       run_merge},
      {"devices", "", "--json", {}, {}, run_devices},
      {"bench", "", "--device --scheme --json --markdown", {}, {"--json --markdown"}, run_bench},
  };
}

}  // namespace

std::string Command::full_name() const {
  return name.empty() ? "vkmr" : formatted("vkmr {}", name);
}

std::string Command::usage() const {
  return formatted("{} [OPTIONS]{}{}", full_name(), files.empty() ? "" : " ", files);
}

std::vector<const Option*> Command::options() const {
  std::vector<const Option*> options;
  for (const Option& option : all_options()) {
    const std::string_view flag = option.name();
    const auto takes = [&](const Operation& one) {
      return one.command == name && one.is_taking(flag);
    };
    const auto is_same = [&](const Option* earlier) { return earlier->name() == flag; };
    if (!option.command.empty() && option.command != name) continue;
    if ((std::any_of(all_operations().begin(), all_operations().end(), takes) ||
         is_listed(flag, name.empty() ? "--help --help-all --version" : "--help")) &&
        std::none_of(options.begin(), options.end(), is_same))
      options.push_back(&option);
  }
  return options;
}

bool Operation::is_taking(std::string_view flag) const {
  return flag == selector || is_listed(flag, takes);
}

std::span<const Command> all_commands() { return kCommands; }

const std::vector<Operation>& all_operations() {
  static const std::vector<Operation> operations = make_operations();
  return operations;
}

}  // namespace vkmr::cli
