#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "cli/options.hpp"

namespace vkmr::cli {

// Ways to make a row of the option table.

OptionSpec flag_option(std::string_view flags, std::string help, bool Options::*target);

OptionSpec text_option(std::string_view flags, std::string_view placeholder, std::string help,
                       std::optional<std::string> Options::*target);

/// The flag with OptionSpec::Role::before_files.
OptionSpec before_files(OptionSpec flag);

/// From 0 to kMaxLeaves.
OptionSpec index_option(std::string_view flags, std::string_view placeholder, std::string help,
                        std::optional<std::uint64_t> Options::*target);

/// Takes one of `names`, in any case, and passes on its position among them.
OptionSpec choice_option(std::string_view flags, std::string_view placeholder, std::string help,
                         std::vector<std::string_view> names,
                         std::function<void(Options&, std::size_t)> choose);

/// The names of a table of pairs, each with a name and its meaning.
template <class Table>
std::vector<std::string_view> names_in(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& row : table) names.push_back(row.first);
  return names;
}

/// "a, b or c", or "a (default), b or c".
std::string list_choices(const std::vector<std::string_view>& names, bool first_is_default = true);

// These throw InputError with the reason.

const std::string& not_empty(const std::string& text);
void refuse_if(bool clash, std::string_view message);

}  // namespace vkmr::cli
