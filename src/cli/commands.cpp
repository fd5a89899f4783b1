#include "cli/commands.hpp"

#include <utility>

#include "cli/messages.hpp"

namespace vkmr::cli {
namespace {

/// A command's name can no longer be given as a file name, so add no more commands.
constexpr std::array<std::pair<std::string_view, CommandSpec (*)()>, 6> kCommands{{
    {"prove", prove_command},
    {"verify", verify_command},
    {"count", count_command},
    {"merge", merge_command},
    {"devices", devices_command},
    {"bench", bench_command},
}};

std::string help_row(std::string_view subject, std::string_view text) {
  return formatted("  {:<24}  {}\n", subject, text);
}

}  // namespace

const std::vector<CommandSpec>& all_commands() {
  static const std::vector<CommandSpec> commands = [] {
    std::vector all{root_command()};
    for (const auto& [name, describe] : kCommands) all.push_back(find_command(name).value());
    return all;
  }();
  return commands;
}

std::optional<CommandSpec> find_command(std::string_view name) {
  for (const auto& [known, describe] : kCommands) {
    if (known != name) continue;
    CommandSpec command = describe();
    command.name = known;
    return command;
  }
  return std::nullopt;
}

std::string CommandSpec::full_name() const {
  return name.empty() ? "vkmr" : formatted("vkmr {}", name);
}

std::string CommandSpec::usage() const {
  return full_name() + " [OPTIONS]" + (files ? formatted(" {}", files->usage) : "");
}

std::string CommandSpec::help() const {
  std::string text = formatted("{}.\nUsage: {}\n", summary, usage());
  if (files) text += "\nArguments:\n" + help_row(files->name, files->help);
  for (const OptionGroup& group : groups) {
    text += formatted("\n{}:\n", group.title);
    for (const OptionSpec& option : group.options) {
      const char* const gap = option.placeholder.empty() ? "" : " ";
      text += help_row(formatted("{}{}{}", option.flags, gap, option.placeholder), option.help);
    }
  }
  if (!name.empty()) return text;

  text += "\nCommands, each with its own --help:\n";
  for (const CommandSpec& command : std::span(all_commands()).subspan(1)) {
    text += help_row(command.full_name(), command.summary);
  }
  return text + "\nExit status: 0 success, 1 mismatch, 2 bad usage or input, 3 device failure.\n";
}

}  // namespace vkmr::cli
