#pragma once

#include <string>

namespace vkmr::os {

/// The optional instructions that the processor has and the system lets programs use.
struct CpuFeatures {
  /// With BMI1 and POPCNT.
  bool avx2 = false;
  /// With the BW and VL extensions.
  bool avx512 = false;
  /// With SSE4.1.
  bool sha_ni = false;
  bool arm_sha2 = false;
};

const CpuFeatures& cpu_features();

// For reports. Where the system does not tell, these say "unknown".

/// Such as "AMD Custom APU 0405".
std::string processor_name();

/// Such as "SteamOS, Linux 6.5.0, x86_64".
std::string system_name();

}  // namespace vkmr::os
