#pragma once

#include <optional>
#include <string>

namespace vkmr::os {

/// The processors' worth of time that Linux's control groups allow this process, rounded up.
/// Nothing if they set no limit. /proc and /sys are looked for in the folder `root`.
std::optional<unsigned> cpu_quota(const std::string& root = "");

}  // namespace vkmr::os
