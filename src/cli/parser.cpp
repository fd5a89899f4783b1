#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/option_kinds.hpp"
#include "job/states.hpp"

namespace vkmr::cli {
namespace {

/// Reads the options of one command into `options`.
class Parser {
 public:
  Parser(const CommandSpec& command, Options& options) : command_(command), options_(options) {
    app_.name(command.full_name());
    app_.allow_windows_style_options(false);
    if (command.files) {
      // Files never reach CLI11, so this gets only what looks like a negative number.
      app_.add_option_function<std::string>(
          std::string(command.files->name), [](const std::string& given) {
            throw InputError("'{}' was not expected", printable(given));
          });
    }
    for (const OptionGroup& group : command.groups) {
      for (const OptionSpec& option : group.options) add(option);
    }
  }

  /// Whether the argument is an option whose value is the next one.
  [[nodiscard]] bool awaits_value(const std::string& argument) const {
    const CLI::Option* option = app_.get_option_no_throw(argument);
    return option != nullptr && option->get_items_expected_min() > 0;
  }

  struct SortedArguments {
    std::vector<std::string> options;
    std::vector<std::string> files;
  };

  /// CLI11 would read a file named `[a,b]` as a list, and give `--record=` the next argument.
  [[nodiscard]] SortedArguments sort(const std::vector<std::string>& arguments) const {
    SortedArguments sorted;
    for (auto next = arguments.begin(); next != arguments.end();) {
      const std::string& argument = *next++;
      if (argument == "--") {
        sorted.files.insert(sorted.files.end(), next, arguments.end());
        break;
      }
      const std::string but_last = argument.substr(0, argument.size() - 1);
      if (!but_last.starts_with('-')) {
        sorted.files.push_back(argument);
      } else if (const std::size_t equals = argument.find('=');
                 equals != std::string::npos && is_before_files(argument.substr(0, equals))) {
        sorted.options.push_back(argument.substr(0, equals));
        sorted.files.push_back(argument.substr(equals + 1));
      } else if (argument.ends_with('=') && awaits_value(but_last)) {
        sorted.options.insert(sorted.options.end(), {but_last, ""});
      } else {
        sorted.options.push_back(argument);
        if (awaits_value(argument) && next != arguments.end()) sorted.options.push_back(*next++);
      }
    }
    return sorted;
  }

  /// Returns whether there is work to do.
  bool parse(const std::vector<std::string>& arguments) {
    SortedArguments sorted = sort(arguments);
    options_.files = std::move(sorted.files);
    std::reverse(sorted.options.begin(), sorted.options.end());
    try {
      app_.parse(sorted.options);
    } catch (const CLI::CallForHelp&) {
      print(command_.help());
      return false;
    } catch (const CLI::CallForVersion&) {
      print("vkmr " VKMR_VERSION "\n");
      return false;
    } catch (const CLI::ParseError& error) {
      // Some versions of CLI11 start with the program's name, as every message of ours does.
      std::string_view cause = error.what();
      const std::string prefix = app_.get_name() + ": ";
      if (cause.starts_with(prefix)) cause.remove_prefix(prefix.size());
      throw InputError("{}; see `{} --help`", printable(cause), app_.get_name());
    }
    return true;
  }

 private:
  [[nodiscard]] bool is_before_files(const std::string& flag) const {
    return std::find(before_files_.begin(), before_files_.end(), app_.get_option_no_throw(flag)) !=
           before_files_.end();
  }

  void add(const OptionSpec& option) {
    const std::string flags(option.flags);
    if (option.role == OptionSpec::Role::help) {
      app_.set_help_flag(flags);
    } else if (option.role == OptionSpec::Role::version) {
      app_.set_version_flag(flags, VKMR_VERSION);
    } else if (option.placeholder.empty()) {
      const CLI::Option* const added =
          app_.add_flag_callback(flags, [&] { option.accept(options_, ""); });
      if (option.role == OptionSpec::Role::before_files) before_files_.push_back(added);
    } else {
      add_with_value(option);
    }
  }

  void add_with_value(const OptionSpec& option) {
    const auto accept = [&](const std::string& given) {
      try {
        option.accept(options_, given);
      } catch (const InputError& error) {
        throw InputError("bad {} '{}': {}", option.flags, printable(given), error.what());
      }
    };
    CLI::Option* const added = app_.add_option(
        std::string(option.flags), CLI::callback_t([accept](const CLI::results_t& values) {
          std::for_each(values.begin(), values.end(), accept);
          return true;
        }));
    added->type_name(std::string(option.placeholder));
    if (option.role == OptionSpec::Role::repeatable)
      added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  CLI::App app_;
  std::vector<const CLI::Option*> before_files_;
  const CommandSpec& command_;
  Options& options_;
};

/// Removes and returns the command, which only the first argument that is no option can be.
CommandSpec take_command(std::vector<std::string>& arguments) {
  Options unused;
  for (auto argument = arguments.begin(); argument < arguments.end() && *argument != "--";
       ++argument) {
    std::optional<CommandSpec> command = find_command(*argument);
    if (!command) continue;
    const std::vector<std::string> so_far(arguments.begin(), argument + 1);
    if (so_far.size() == 1 ||
        (!Parser(root_command(), unused).awaits_value(argument[-1]) &&
         Parser(*command, unused).sort(so_far).files == std::vector{*argument})) {
      arguments.erase(argument);
      return std::move(*command);
    }
  }
  return root_command();
}

}  // namespace

std::optional<Invocation> parse_arguments(std::vector<std::string> arguments) {
  // The table and CLI11 take longer to set up than a short input takes to hash.
  const auto is_file = [](const std::string& word) {
    return !word.starts_with('-') && !find_command(word);
  };
  if (std::all_of(arguments.begin(), arguments.end(), is_file)) {
    return Invocation{run_root, {.files = std::move(arguments)}};
  }

  const CommandSpec command = take_command(arguments);
  Options options;
  if (!Parser(command, options).parse(arguments)) return std::nullopt;
  refuse_if(!command.files && !options.files.empty(), "this command takes no FILE");
  if (command.check != nullptr) command.check(options);
  refuse_if(options.spec.lists_folders && options.files.empty() && !options.check && !options.tree,
            "-r needs a FOLDER");
  // A saved tree, a state or a proof may still bring the scheme, and the options that others need.
  const bool awaits_scheme =
      options.scheme == nullptr && (!options.spec.types.empty() || options.spec.sorts_leaves);
  check_spec(awaits_scheme ? options.spec.for_scheme(keccak_scheme()) : options.spec);
  options.engine.tuning.times_stages = options.json || options.stats;
  return Invocation{command.run, std::move(options)};
}

}  // namespace vkmr::cli
