#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/options.hpp"
#include "job/context.hpp"

// The table of commands, and of the operations that each has.

namespace vkmr::cli {

struct Command {
  /// Empty for the main command.
  std::string_view name;
  /// How the usage line shows the arguments that are no options. Empty if it takes none.
  std::string_view files;
  std::string_view summary;

  /// "vkmr prove".
  [[nodiscard]] std::string full_name() const;
  /// "vkmr prove [OPTIONS] [FILE]".
  [[nodiscard]] std::string usage() const;
  /// All that any of its operations takes, in the order of the help.
  [[nodiscard]] std::vector<const Option*> options() const;
};

/// Lists of options are their long flags, with spaces between them.
struct Operation {
  std::string_view command;
  /// The option that chooses it, unless it is the command's default.
  std::string_view selector;
  /// Any other option is an error.
  std::string takes;
  /// In each list, the first option needs the second.
  std::vector<std::string_view> needs;
  /// Of each list, only one option may be given.
  std::vector<std::string_view> alternatives;
  /// Builds the request, calls job/, and prints the result.
  Failure (*run)(const Arguments&, const Context&);

  [[nodiscard]] bool is_taking(std::string_view flag) const;
};

/// The main command comes first.
std::span<const Command> all_commands();
/// A command's default comes after its other operations.
const std::vector<Operation>& all_operations();

Failure run_root(const Arguments& arguments, const Context& context);
Failure run_sum(const Arguments& arguments, const Context& context);
Failure run_check_of_sums(const Arguments& arguments, const Context& context);
Failure run_check(const Arguments& arguments, const Context& context);
Failure run_diff(const Arguments& arguments, const Context& context);
Failure run_repair(const Arguments& arguments, const Context& context);
Failure run_prove(const Arguments& arguments, const Context& context);
Failure run_prove_from_tree(const Arguments& arguments, const Context& context);
Failure run_verify(const Arguments& arguments, const Context& context);
Failure run_audit(const Arguments& arguments, const Context& context);
Failure run_count(const Arguments& arguments, const Context& context);
Failure run_merge(const Arguments& arguments, const Context& context);
Failure run_devices(const Arguments& arguments, const Context& context);
Failure run_bench(const Arguments& arguments, const Context& context);

}  // namespace vkmr::cli
