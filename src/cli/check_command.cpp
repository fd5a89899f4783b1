#include <algorithm>

#include "cli/console.hpp"
#include "cli/operations.hpp"
#include "cli/tree_report.hpp"
#include "dataset/named_input.hpp"
#include "formats/check_list.hpp"
#include "job/check.hpp"

namespace vkmr::cli {
namespace {

void summarise(const CheckResult& result, const std::string& list, Events& events) {
  const auto about_list = [&](std::string_view message) {
    return formatted("{}: {}", display_name(list), message);
  };
  const auto count = [&](std::uint64_t number, std::string_view noun, std::string_view what) {
    if (number > 0) events.warn(about_list(formatted("{} {}", counted(number, noun), what)));
  };
  if (result.checked == 0) {
    tell(about_list(result.missing > 0 ? "no file was checked, since none exists"
                                       : "it has no line of vkmr's to check"));
  }
  count(result.bad_lines, "line", "could not be understood");
  count(result.unreadable, "listed file", "could not be read");
  count(result.mismatches, "root", "did NOT match");
  if (result.has_untagged_mismatch)
    events.warn(
        about_list("a line without --tag holds no options, so give those that it was made with"));
}

Failure check_lists(const Arguments& arguments, const Context& context, bool are_sums) {
  const bool is_silent = arguments.has("--status");
  const bool is_quiet = arguments.has("--quiet");
  const auto publish = [&](const Dataset& dataset, Verdict verdict) {
    if (is_silent || (is_quiet && verdict == Verdict::ok)) return;
    const char* const failed = verdict == Verdict::mismatch ? "FAILED" : "FAILED open or read";
    print_with_name(
        verdict_line(joined(dataset.names, " + "), verdict == Verdict::ok ? "OK" : failed));
  };

  CheckRequest request{.spec = arguments.spec,
                       .ignores_missing = arguments.has("--ignore-missing"),
                       .are_sums = are_sums,
                       .checks_prefixes = arguments.has("--prefix")};
  if (arguments.has("--stats"))
    request.on_tree = [](const HashedData& data) { print_aside(tree_stats(data)); };

  Failure gravest;
  for (const std::string& list :
       arguments.files.empty() ? std::vector{std::string(kStandardInput)} : arguments.files) {
    request.list = list;
    const CheckResult result = check_list(request, context, publish);
    if (!result.is_list_unreadable) summarise(result, list, context.events());
    gravest = std::max(gravest, result.failure());
  }
  return gravest;
}

}  // namespace

Failure run_check(const Arguments& arguments, const Context& context) {
  return check_lists(arguments, context, /*are_sums=*/false);
}

Failure run_check_of_sums(const Arguments& arguments, const Context& context) {
  return check_lists(arguments, context, /*are_sums=*/true);
}

}  // namespace vkmr::cli
