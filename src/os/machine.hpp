#pragma once

#include <string>

namespace vkmr::os {

// For reports. Where the system does not tell, these say "unknown".

/// Such as "AMD Custom APU 0405".
std::string processor_name();

/// Such as "SteamOS, Linux 6.5.0, x86_64".
std::string system_name();

}  // namespace vkmr::os
