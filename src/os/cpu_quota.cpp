#include <algorithm>
#include <climits>

#include "base/format.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

namespace vkmr::os {
namespace {

/// Removes the text up to the first of the separators, and that one, and returns that text.
std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// From "QUOTA PERIOD", where the quota is `max` or -1 if there is none.
std::uint64_t processors_in(std::string_view setting) {
  const auto quota = parse_unsigned(take_until(setting, " \n"));
  const auto period = parse_unsigned(take_until(setting, " \n"));
  if (quota.value_or(0) == 0 || period.value_or(0) == 0) return UINT_MAX;
  return divide_up(*quota, *period);
}

std::uint64_t quota_of_group(const std::string& groups, const std::string& group, bool version_2) {
  if (version_2) return processors_in(read_setting(groups + group + "/cpu.max"));
  const std::string stem = groups + "/cpu" + group + "/cpu.cfs_";
  return processors_in(read_setting(stem + "quota_us") + read_setting(stem + "period_us"));
}

}  // namespace

std::optional<unsigned> cpu_quota(const std::string& root) {
  const std::string memberships = read_setting(root + "/proc/self/cgroup");
  std::uint64_t least = UINT_MAX;
  for (std::string_view rest = memberships; !rest.empty();) {
    // ID:CONTROLLERS:GROUP, with no controllers in version 2.
    std::string_view line = take_until(rest, "\n");
    take_until(line, ":");
    const std::string controllers = formatted(",{},", take_until(line, ":"));
    const bool version_2 = controllers == ",,";
    if (!version_2 && controllers.find(",cpu,") == std::string::npos) continue;
    // The groups above count too. A container may see its own group as the topmost.
    for (std::string group(line == "/" ? "" : line);; group.resize(group.rfind('/'))) {
      least = std::min(least, quota_of_group(root + "/sys/fs/cgroup", group, version_2));
      if (!group.starts_with('/')) break;
    }
  }
  return least < UINT_MAX ? std::optional(static_cast<unsigned>(least)) : std::nullopt;
}

}  // namespace vkmr::os
