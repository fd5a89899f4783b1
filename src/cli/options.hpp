#pragma once

#include <string_view>
#include <vector>

#include "spec/options.hpp"

// The table of options. The parser, the help, the manual page and the completions all come from it.

namespace vkmr::cli {

struct Option {
  /// What the help lists it under.
  std::string_view job;
  /// Such as "-q,--quiet". The last is the name by which the code knows it.
  std::string_view flags;
  /// What the help calls its value; empty if it has none. Shells offer files for FILE, KEY, ROOT
  /// and those that end in |URL.
  std::string_view placeholder;
  std::string_view help;
  /// If set, the row is for this command alone, and takes the place of a later one with its name.
  std::string_view command;
  bool is_repeatable = false;
  /// The values that shells offer. May be null.
  std::vector<std::string_view> (*choices)() = nullptr;
  /// Whether there may be other values than those.
  bool takes_other_values = false;
  /// Set for an option that decides a root.
  const SpecOption* of_spec = nullptr;

  [[nodiscard]] std::string_view name() const { return flags.substr(flags.rfind(',') + 1); }
};

/// In the order of the help.
const std::vector<Option>& all_options();

/// Those that `prove` can write. The default comes first.
std::vector<std::string_view> written_format_names();

}  // namespace vkmr::cli
