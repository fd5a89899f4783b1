#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>

#include "cli/console.hpp"
#include "cli/operations.hpp"

namespace vkmr::cli {
namespace {

std::string help_row(std::string_view subject, std::string_view text) {
  return formatted("  {:<22}  {}\n", subject, text);
}

std::string help_row(const Option& option) {
  return help_row(formatted("{} {}", option.flags, option.placeholder), option.help);
}

std::string heading(const Command& command) {
  return formatted("{}.\nUsage: {}\n", command.summary, command.usage());
}

/// What `vkmr --help` prints: a start for a newcomer, on one screen.
std::string short_help();

/// Every option of the command, grouped by job.
std::string command_help(const Command& command);

std::string short_help() {
  const Command& main = all_commands().front();
  std::string text = heading(main) + R"(
Examples:
  vkmr export.csv                         Print the root of a file's lines
  vkmr --tag export.csv > ROOTS           Write a line to publish
  vkmr sum disk.img models/ > ROOTS       The same for any file or folder
  vkmr --check ROOTS                      Check the files that it names
  vkmr prove --record 42,420 export.csv   Prove that a row is in the file

Common options:
)";
  const std::vector<std::string> common =
      split("--scheme --header --decompress --expect --diff --device --help-all", " ");
  for (const Option* option : main.options()) {
    if (std::find(common.begin(), common.end(), option->name()) != common.end())
      text += help_row(*option);
  }
  text += "\nCommands, each with its own --help:\n";
  for (const Command& command : all_commands().subspan(1))
    text += formatted("  {:<14}{}\n", command.full_name(), command.summary);
  return text + "\nExit status: 0 success, 1 mismatch, 2 bad usage or input, 3 device failure.\n";
}

std::string command_help(const Command& command) {
  std::string text = heading(command);
  std::string_view job;
  for (const Option* option : command.options()) {
    if (std::exchange(job, option->job) != option->job) text += formatted("\n{}:\n", job);
    text += help_row(*option);
  }
  return text;
}

const Command* find_command(std::string_view name) {
  for (const Command& command : all_commands().subspan(1)) {
    if (command.name == name) return &command;
  }
  return nullptr;
}

void accept_value(const Option& option, const std::string& value, Arguments& arguments) {
  at_place(Arguments::bad_value(option.name(), value), [&] {
    if (option.of_spec != nullptr) arguments.spec.set(option.of_spec->word, value);
    if (option.choices != nullptr && !option.takes_other_values)
      position_among(option.choices(), value);
    if (value.empty() && !option.placeholder.empty() && option.placeholder != "TEXT")
      throw InputError("it must not be empty");
  });
  arguments.options.emplace_back(option.name(), value);
}

/// Reads the options of one command.
class Parser {
 public:
  Parser(const Command& command, const std::vector<std::string>& words) {
    app_.name(command.full_name());
    app_.allow_windows_style_options(false);
    app_.set_help_flag();
    // Setting up all the options would take a tenth of a short run.
    for (const Option* option : command.options()) {
      const auto may_give = [&](const std::string& word) {
        return word.starts_with("--") ? word.starts_with(option->name())
                                      : word.starts_with('-') && !option->flags.starts_with("--");
      };
      if (std::any_of(words.begin(), words.end(), may_give)) add(*option);
    }
  }

  /// Whether the word is an option whose value is the next word.
  [[nodiscard]] bool awaits_value(const std::string& word) const {
    const CLI::Option* option = app_.get_option_no_throw(word);
    return option != nullptr && option->get_items_expected_min() > 0;
  }

  struct SortedWords {
    std::vector<std::string> options;
    std::vector<std::string> files;
  };

  /// CLI11 would read a file named `[a,b]` as a list, and give `--record=` the next word.
  [[nodiscard]] SortedWords sort(const std::vector<std::string>& words) const {
    SortedWords sorted;
    for (auto next = words.begin(); next != words.end();) {
      const std::string& word = *next++;
      if (word == "--") {
        sorted.files.insert(sorted.files.end(), next, words.end());
        break;
      }
      const std::string but_last = word.substr(0, word.size() - 1);
      const std::size_t equals = word.find('=');
      if (!but_last.starts_with('-')) {
        sorted.files.push_back(word);
      } else if (equals != std::string::npos && describes_files(word.substr(0, equals))) {
        sorted.options.push_back(word.substr(0, equals));
        sorted.files.push_back(word.substr(equals + 1));
      } else if (word.ends_with('=') && awaits_value(but_last)) {
        sorted.options.insert(sorted.options.end(), {but_last, ""});
      } else {
        sorted.options.push_back(word);
        if (awaits_value(word) && next != words.end()) sorted.options.push_back(*next++);
      }
    }
    return sorted;
  }

  Arguments parse(const std::vector<std::string>& words) && {
    SortedWords sorted = sort(words);
    arguments_.files = std::move(sorted.files);
    std::reverse(sorted.options.begin(), sorted.options.end());
    try {
      app_.parse(sorted.options);
    } catch (const CLI::ParseError& error) {
      // Some versions of CLI11 start with the program's name, as every message of ours does.
      std::string_view cause = error.what();
      const std::string prefix = app_.get_name() + ": ";
      if (cause.starts_with(prefix)) cause.remove_prefix(prefix.size());
      throw InputError("{}; see `{} --help`", printable(cause), app_.get_name());
    }
    return std::move(arguments_);
  }

 private:
  /// These flags say what the FILEs are, so people write one of those after an equals sign.
  static bool describes_files(std::string_view flag) {
    return flag == "--check" || flag == "-c" || flag == "--recursive" || flag == "-r";
  }

  void add(const Option& option) {
    const std::string flags(option.flags);
    if (option.placeholder.empty()) {
      app_.add_flag_callback(flags, [this, &option] { accept_value(option, "", arguments_); });
      return;
    }
    CLI::Option* const added =
        app_.add_option(flags, CLI::callback_t([this, &option](const CLI::results_t& values) {
                          for (const std::string& value : values)
                            accept_value(option, value, arguments_);
                          return true;
                        }));
    added->type_name(std::string(option.placeholder));
    if (option.is_repeatable) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  CLI::App app_;
  Arguments arguments_;
};

/// Removes and returns the command, which only the first word that is no option can be.
const Command& take_command(std::vector<std::string>& words) {
  const Command& main = all_commands().front();
  for (auto word = words.begin(); word < words.end() && *word != "--"; ++word) {
    const Command* const command = find_command(*word);
    if (command == nullptr) continue;
    const std::vector<std::string> so_far(words.begin(), word + 1);
    if (so_far.size() == 1 || (!Parser(main, words).awaits_value(word[-1]) &&
                               Parser(*command, words).sort(so_far).files == std::vector{*word})) {
      words.erase(word);
      return *command;
    }
  }
  return main;
}

/// The text that was asked for in place of an operation, if any.
std::optional<std::string> asked_text(const Command& command, const Arguments& arguments) {
  if (arguments.has("--help")) return command.name.empty() ? short_help() : command_help(command);
  if (arguments.has("--version")) return "vkmr " VKMR_VERSION "\n";
  if (!arguments.has("--help-all")) return std::nullopt;
  std::vector<std::string> pages;
  for (const Command& each : all_commands()) pages.push_back(command_help(each));
  return joined(pages, "\n\n");
}

[[noreturn]] void refuse_option(std::string_view flag, const Operation& chosen) {
  if (!chosen.selector.empty()) throw InputError("{} cannot go with {}", chosen.selector, flag);
  std::vector<std::string_view> selectors;
  for (const Operation& other : all_operations()) {
    if (other.command == chosen.command && other.is_taking(flag))
      selectors.push_back(other.selector);
  }
  throw InputError("{} needs {}", flag, joined(selectors, " or "));
}

void check_options(const Operation& operation, const Arguments& arguments) {
  for (const auto& [flag, value] : arguments.options) {
    if (!operation.is_taking(flag)) refuse_option(flag, operation);
  }
  for (const std::string_view pair : operation.needs) {
    const std::vector<std::string> flags = split(pair, " ");
    if (arguments.has(flags[0]) && !arguments.has(flags[1]))
      throw InputError("{} needs {}", flags[0], flags[1]);
  }
  for (const std::string_view list : operation.alternatives) {
    std::vector<std::string> given = split(list, " ");
    std::erase_if(given, [&](const std::string& flag) { return !arguments.has(flag); });
    if (given.size() > 1) throw InputError("{} cannot go with {}", given[0], given[1]);
  }
}

}  // namespace

std::optional<Invocation> parse_command_line(std::vector<std::string> words) {
  // The tables and CLI11 take longer to set up than a short input takes to hash.
  const auto is_file = [](const std::string& word) {
    return !word.starts_with('-') && find_command(word) == nullptr;
  };
  if (std::all_of(words.begin(), words.end(), is_file))
    return Invocation{run_root, {std::move(words)}};

  const Command& command = take_command(words);
  Arguments arguments = Parser(command, words).parse(words);
  if (const auto text = asked_text(command, arguments)) {
    print(*text);
    return std::nullopt;
  }
  if (command.files.empty() && !arguments.files.empty())
    throw InputError("this command takes no FILE");
  const Operation& operation =
      *std::find_if(all_operations().begin(), all_operations().end(), [&](const Operation& one) {
        return one.command == command.name && (one.selector.empty() || arguments.has(one.selector));
      });
  check_options(operation, arguments);
  return Invocation{operation.run, std::move(arguments)};
}

}  // namespace vkmr::cli
