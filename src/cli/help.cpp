#include "cli/help.hpp"

#include <algorithm>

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

}  // namespace

std::string short_help() {
  const Command& main = all_commands().front();
  std::string text = heading(main) + R"(
Examples:
  vkmr export.csv                         Print the root of a file's lines
  vkmr --scheme rfc6962 -r dataset/       Print one root for a whole folder
  vkmr --tag export.csv > ROOTS           Write a line to publish
  vkmr --check ROOTS                      Check the files that it names
  vkmr prove --record 42,420 export.csv   Prove that a row is in the file

Common options:
)";
  const std::vector<std::string> common =
      split("--scheme --header --chunk-size --decompress --expect --diff --device --help-all", " ");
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

}  // namespace vkmr::cli
