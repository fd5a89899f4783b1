#include "os/machine.hpp"

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#define VKMR_X86
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif
#elif defined(_WIN32)
#include "os/win32.hpp"
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

namespace vkmr::os {

namespace {

#ifdef VKMR_X86

struct Registers {
  std::uint32_t eax, ebx, ecx, edx;
};

Registers cpuid(std::uint32_t leaf) {
  Registers result{};
#ifdef _MSC_VER
  __cpuidex(reinterpret_cast<int*>(&result), static_cast<int>(leaf), 0);
#else
  __cpuid_count(leaf, 0, result.eax, result.ebx, result.ecx, result.edx);
#endif
  return result;
}

/// The low half of XCR0: the registers that the system saves when it switches threads.
std::uint32_t saved_registers() {
#ifdef _MSC_VER
  return static_cast<std::uint32_t>(_xgetbv(0));
#else
  std::uint32_t low = 0;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
#endif
}

bool has_all(std::uint32_t bits, std::uint32_t wanted) { return (bits & wanted) == wanted; }

CpuFeatures detect_cpu_features() {
  constexpr std::uint32_t kSsse3AndSse41 = 1U << 9 | 1U << 19;  // Leaf 1, ecx.
  constexpr std::uint32_t kXgetbvAndAvx = 1U << 27 | 1U << 28;
  constexpr std::uint32_t kPopcnt = 1U << 23;
  constexpr std::uint32_t kAvx2AndBmi1 = 1U << 5 | 1U << 3;  // Leaf 7, ebx.
  constexpr std::uint32_t kSha = 1U << 29;
  constexpr std::uint32_t kAvx512FBwVl = 1U << 16 | 1U << 30 | 1U << 31;
  constexpr std::uint32_t kYmmState = 0x06;  // XCR0.
  constexpr std::uint32_t kZmmState = 0xe6;

  if (cpuid(0).eax < 7) return {};
  const std::uint32_t basic = cpuid(1).ecx;
  const std::uint32_t extended = cpuid(7).ebx;
  const std::uint32_t saved = has_all(basic, kXgetbvAndAvx) ? saved_registers() : 0;
  return {.avx2 = has_all(extended, kAvx2AndBmi1) && has_all(basic, kPopcnt) &&
                  has_all(saved, kYmmState),
          .avx512 = has_all(extended, kAvx2AndBmi1 | kAvx512FBwVl) && has_all(saved, kZmmState),
          .sha_ni = has_all(extended, kSha) && has_all(basic, kSsse3AndSse41)};
}

#else

CpuFeatures detect_cpu_features() {
#if defined(_WIN32)
  return {.arm_sha2 = IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE) != 0};
#elif defined(__APPLE__) && defined(__aarch64__)
  return {.arm_sha2 = true};  // All Apple silicon has it.
#elif defined(__linux__) && defined(__aarch64__)
  return {.arm_sha2 = (getauxval(AT_HWCAP) & HWCAP_SHA2) != 0};
#else
  return {};
#endif
}

#endif

}  // namespace

const CpuFeatures& cpu_features() {
  static const CpuFeatures detected = detect_cpu_features();
  return detected;
}

}  // namespace vkmr::os
