#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/exit_code.hpp"
#include "cli/options.hpp"

namespace vkmr::cli {

// The table of commands and options. The parser, the help, the manual page and the completions all
// come from it.

struct OptionSpec {
  enum class Role {
    ordinary,
    repeatable,
    /// A flag that says what the FILEs are, so that one of them may follow it after `=`.
    before_files,
    help,
    version,
  };

  /// Such as "-q,--quiet".
  std::string_view flags;
  /// What the help calls its value; empty if it has none. Shells offer files for FILE, KEY and
  /// FOLDER|URL.
  std::string_view placeholder;
  std::string help;
  /// Throws InputError with the reason if the value is bad.
  std::function<void(Options&, const std::string& value)> accept;
  /// The values that shells offer.
  std::vector<std::string_view> choices;
  Role role = Role::ordinary;
};

struct OptionGroup {
  std::string_view title;
  std::vector<OptionSpec> options;
};

/// The arguments that are no options.
struct FilesSpec {
  std::string_view name;
  /// How the usage line shows them.
  std::string_view usage;
  std::string_view help;
};

struct CommandSpec {
  /// Set by the table. Empty for the main command.
  std::string_view name;
  std::string_view summary;
  std::optional<FilesSpec> files;
  std::vector<OptionGroup> groups;
  /// Throws InputError for options that clash, or that need another.
  void (*check)(const Options&);
  /// An Error that it throws is reported and gives the exit status.
  ExitCode (*run)(const Options&);

  /// "vkmr prove".
  [[nodiscard]] std::string full_name() const;
  /// "vkmr prove [OPTIONS] [FILE]".
  [[nodiscard]] std::string usage() const;
  /// All of --help.
  [[nodiscard]] std::string help() const;
};

/// The main command comes first.
const std::vector<CommandSpec>& all_commands();
/// Builds only that command's options, which keeps start-up short.
std::optional<CommandSpec> find_command(std::string_view name);

// Each is defined by the file of its name.
CommandSpec root_command();
CommandSpec prove_command();
CommandSpec verify_command();
CommandSpec count_command();
CommandSpec merge_command();
CommandSpec devices_command();
CommandSpec bench_command();

/// root_command().run, for a run with no options to parse.
ExitCode run_root(const Options& given);

}  // namespace vkmr::cli
