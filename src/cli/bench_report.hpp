#pragma once

#include <span>
#include <string>

#include "bench/bench.hpp"

namespace vkmr::cli {

/// The output of `vkmr bench`, in parts that are printed as the measurements come in.
class BenchReport {
 public:
  enum class Style { text, markdown, json };

  BenchReport(Style style, const Scheme& scheme) : style_(style), scheme_(scheme) {}

  /// What the figures depend on. `devices` are those of Vulkan that will be measured.
  [[nodiscard]] std::string head(std::span<const vulkan::DeviceInfo> devices) const;
  [[nodiscard]] std::string section(const bench::DeviceResult& result) const;
  /// One figure for each device.
  [[nodiscard]] std::string summary(std::span<const bench::DeviceResult> results) const;

 private:
  Style style_;
  const Scheme& scheme_;
};

}  // namespace vkmr::cli
