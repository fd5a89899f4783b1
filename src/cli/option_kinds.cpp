#include "cli/option_kinds.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace vkmr::cli {

OptionSpec flag_option(std::string_view flags, std::string help, bool Options::*target) {
  return {flags, "", std::move(help),
          [target](Options& options, const std::string&) { options.*target = true; }};
}

OptionSpec text_option(std::string_view flags, std::string_view placeholder, std::string help,
                       std::optional<std::string> Options::*target) {
  return {flags, placeholder, std::move(help),
          [target](Options& options, const std::string& text) { options.*target = text; }};
}

OptionSpec before_files(OptionSpec flag) {
  flag.role = OptionSpec::Role::before_files;
  return flag;
}

OptionSpec index_option(std::string_view flags, std::string_view placeholder, std::string help,
                        std::optional<std::uint64_t> Options::*target) {
  return {flags, placeholder, std::move(help),
          [target](Options& options, const std::string& index) {
            options.*target = within(parse_unsigned(index), 0, kMaxLeaves);
          }};
}

OptionSpec choice_option(std::string_view flags, std::string_view placeholder, std::string help,
                         std::vector<std::string_view> names,
                         std::function<void(Options&, std::size_t)> choose) {
  auto accept = [names, choose = std::move(choose)](Options& options, const std::string& given) {
    const auto found = std::find(names.begin(), names.end(), lower_case(given));
    if (found == names.end()) throw InputError("it must be one of {}", joined(names, ", "));
    choose(options, static_cast<std::size_t>(found - names.begin()));
  };
  return {flags, placeholder, std::move(help), std::move(accept), std::move(names)};
}

std::string list_choices(const std::vector<std::string_view>& names, bool first_is_default) {
  std::string list = formatted("{}{}", names.front(), first_is_default ? " (default)" : "");
  for (std::size_t i = 1; i < names.size(); ++i) {
    list.append(i + 1 < names.size() ? ", " : " or ").append(names[i]);
  }
  return list;
}

const std::string& not_empty(const std::string& text) {
  refuse_if(text.empty(), "it must not be empty");
  return text;
}

void refuse_if(bool clash, std::string_view message) {
  if (clash) throw InputError("{}", message);
}

}  // namespace vkmr::cli
