// Usage: write_manuals TEMPLATE_FOLDER OUTPUT_FOLDER
// Writes vkmr's manual page and its completions from the table of options. In a template, a line
// that holds only @NAME@ stands for the part of that name.

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "cli/operations.hpp"
#include "formats/text_file.hpp"
#include "os/replace.hpp"
#include "tool_main.hpp"

namespace vkmr::cli {
namespace {

using Parts = std::map<std::string_view, std::string>;

std::span<const Command> subcommands() { return std::span(all_commands()).subspan(1); }

std::string subcommand_names() {
  std::vector<std::string_view> names;
  for (const Command& command : subcommands()) names.push_back(command.name);
  return joined(names, " ");
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> all;
  for (const Option* option : command.options()) all.push_back(*option);
  return all;
}

std::vector<std::string_view> choices_of(const Option& option) {
  return option.choices != nullptr ? option.choices() : std::vector<std::string_view>();
}

std::vector<std::string_view> flags_of(const Option& option) {
  const std::size_t comma = option.flags.find(',');
  if (comma == std::string_view::npos) return {option.flags};
  return {option.flags.substr(0, comma), option.flags.substr(comma + 1)};
}

bool takes_file(const Option& option) {
  return option.placeholder.starts_with("FILE") || option.placeholder == "KEY" ||
         option.placeholder == "ROOT" || option.placeholder.ends_with("|URL") ||
         option.placeholder == "SOURCE";
}

/// With `escape` before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special,
                    std::string_view escape = "\\") {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) result += escape;
    result += character;
  }
  return result;
}

/// One word for bash or fish.
std::string shell_word(std::string_view text) {
  return formatted("\"{}\"", escaped(text, "\"$\\"));
}

std::string zsh_word(std::string_view text) {
  return formatted("'{}'", escaped(text, "'", "'\\'"));
}

std::string roff(std::string_view text) { return escaped(text, "\\-`"); }

std::string man_entries(const Command& command) {
  std::string text;
  std::string_view job;
  for (const Option& option : options_of(command)) {
    if (std::exchange(job, option.job) != option.job) text += formatted(".SS {}\n", roff(job));
    text += formatted(".TP\n\\fB{}\\fR", roff(joined(flags_of(option), ", ")));
    if (!option.placeholder.empty()) text += formatted(" \\fI{}\\fR", roff(option.placeholder));
    text += formatted("\n\\&{}\n", roff(option.help));
  }
  return text;
}

Parts man_parts() {
  Parts parts{{"OPTIONS", man_entries(all_commands().front())}};
  for (const Command& command : all_commands())
    parts["SYNOPSIS"] += formatted(".B {}\n.br\n", roff(command.usage()));
  for (const Command& command : subcommands()) {
    std::string title = command.full_name();
    for (char& letter : title)
      letter = letter == ' ' ? letter : static_cast<char>(letter - 'a' + 'A');
    parts["COMMANDS"] +=
        formatted(".SH \"{}\"\n{}.\n{}", title, roff(command.summary), man_entries(command));
  }
  return parts;
}

Parts bash_parts() {
  const auto offer = [](std::string_view pattern, const std::vector<std::string_view>& words,
                        bool files) {
    return formatted("    {}) words={} files={} ;;\n", pattern, shell_word(joined(words, " ")),
                     files ? "yes" : "");
  };
  Parts parts{{"COMMANDS", formatted("  local commands={}\n", shell_word(subcommand_names()))}};
  for (const Command& command : all_commands()) {
    std::vector<std::string_view> all_flags;
    for (const Option& option : options_of(command)) {
      for (const std::string_view flag : flags_of(option)) {
        all_flags.push_back(flag);
        if (option.placeholder.empty()) continue;
        parts["VALUES"] +=
            offer(formatted("{}:{}", command.name, flag), choices_of(option), takes_file(option));
      }
    }
    parts["OPTIONS"] += offer(shell_word(command.name), all_flags, !command.files.empty());
  }
  return parts;
}

/// What follows the flag in a specification for _arguments.
std::string zsh_description(const Option& option) {
  std::string help = formatted("[{}]", escaped(option.help, "[]:"));
  if (option.placeholder.empty()) return help;
  std::string action = takes_file(option) ? "_files" : " ";
  if (option.choices != nullptr) action = formatted("({})", joined(option.choices(), " "));
  return formatted("={}:{}:{}", help, option.placeholder, action);
}

Parts zsh_parts() {
  Parts parts;
  for (const Command& command : subcommands()) {
    parts["COMMANDS"] +=
        formatted("  {}\n", zsh_word(formatted("{}:{}", command.name, command.summary)));
  }
  std::string& cases = parts["OPTIONS"];
  for (const Command& command : all_commands()) {
    cases += formatted("  {}) specs=(\n", zsh_word(command.name));
    for (const Option& option : options_of(command)) {
      for (const std::string_view flag : flags_of(option)) {
        cases += formatted("    {}\n", zsh_word(std::string(flag) + zsh_description(option)));
      }
    }
    if (!command.files.empty())
      cases += formatted("    '*:file:{}'\n", command.name.empty() ? "->first" : "_files");
    cases += "  ) ;;\n";
  }
  return parts;
}

std::string fish_arguments(const Option& option) {
  std::string text;
  for (const std::string_view flag : flags_of(option)) {
    text += flag.starts_with("--") ? formatted(" -l {}", flag.substr(2))
                                   : formatted(" -s {}", flag.substr(1));
  }
  if (!option.placeholder.empty()) text += takes_file(option) ? " -r -F" : " -x";
  if (option.choices != nullptr) text += " -a " + shell_word(joined(option.choices(), " "));
  return text + " -d " + shell_word(option.help);
}

Parts fish_parts() {
  const std::string without_command =
      formatted("complete -c vkmr -n 'not __fish_seen_subcommand_from {}'", subcommand_names());
  std::string lines;
  for (const Command& command : all_commands()) {
    std::string when = without_command;
    if (!command.name.empty()) {
      lines += formatted("{} -a {} -d {}\n", when, command.name, shell_word(command.summary));
      when = formatted("complete -c vkmr -n '__fish_seen_subcommand_from {}'", command.name);
    }
    if (command.files.empty()) lines += when + " -f\n";
    for (const Option& option : options_of(command)) lines += when + fish_arguments(option) + "\n";
  }
  return {{"OPTIONS", lines}};
}

void write_manuals(const vkmr::Arguments& folders) {
  const std::map<std::string_view, Parts> forms{
      {"man", man_parts()}, {"bash", bash_parts()}, {"zsh", zsh_parts()}, {"fish", fish_parts()}};
  for (const auto& [form, parts] : forms) {
    std::string text = read_up_to(formatted("{}/vkmr.{}.in", folders.at(0), form), kMiB);
    for (const auto& [name, part] : parts) {
      const std::size_t mark = text.find(formatted("@{}@\n", name));
      if (mark == std::string::npos) throw InputError("vkmr.{}.in lacks @{}@", form, name);
      const std::size_t line = text.rfind('\n', mark) + 1;
      text.replace(line, text.find('\n', mark) + 1 - line, part);
    }
    os::replace_file(formatted("{}/vkmr.{}", folders.at(1), form), bytes_of(text),
                     os::Durability::survives_crash);
  }
}

}  // namespace
}  // namespace vkmr::cli

int main(int argc, char** argv) {
  return vkmr::tool_main("write_manuals", vkmr::cli::write_manuals, argc, argv);
}
