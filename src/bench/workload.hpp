#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engines/engine.hpp"

namespace vkmr::bench {

/// The output of `rndm 42 COUNT 127`, in memory.
class Workload {
 public:
  /// The counts whose roots each scheme knows.
  static constexpr std::array<std::uint64_t, 5> kCounts{1 << 11, 1 << 14, 1 << 17, 1 << 20,
                                                        1 << 23};
  /// Lines have 1 to 126 bytes, each size as often, and an LF.
  static constexpr double kBytesPerLine = 64.5;

  static double compressions_per_leaf(const Scheme& scheme);

  explicit Workload(std::uint64_t count);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] Bytes bytes() const { return bytes_; }

  struct Run {
    double seconds;
    RunReport report;
  };
  /// Throws DeviceError if the engine finds a wrong root.
  Run run(Engine& engine) const;

 private:
  std::uint64_t count_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace vkmr::bench
