#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"

namespace vkmr::cli {

// The rows of the option table that several commands have.

OptionSpec help_option();
OptionSpec json_option();
OptionSpec quiet_option();
OptionSpec expect_option();
OptionSpec save_state_option();
OptionSpec threads_option();
/// A row of spec/options.cpp. An empty `help` stands for its own.
OptionSpec option_of_spec(std::string_view word, std::string_view help = "");
OptionSpec device_option(std::string help, std::vector<std::string_view> choices);

/// How bytes become records.
OptionGroup record_options();

/// For the commands that build a tree.
struct TreeOptions {
  OptionGroup records;
  OptionGroup speed;
  OptionGroup states;
  OptionGroup checks;
};
TreeOptions tree_options();

/// Throws InputError if those clash. With `takes_one`, the files must make one tree.
void check_inputs(const Options& options, bool takes_one);

}  // namespace vkmr::cli
