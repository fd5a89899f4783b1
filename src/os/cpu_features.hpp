#pragma once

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

}  // namespace vkmr::os
