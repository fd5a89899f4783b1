#pragma once

#include <cstdint>

#include "engines/vulkan/api/shader_layout.hpp"
#include "engines/vulkan/compute/step.hpp"

namespace vkmr::vulkan {

/// The dispatches that find the records of up to shader::kMaxScanBatches batches in the ring.
class Scan {
 public:
  explicit Scan(const ComputeResources& resources);

  /// `first` is the position in a slice of the batch's first record. Only place() needs it.
  void add(std::uint32_t slot, const Batch& batch, std::uint32_t first = 0);
  [[nodiscard]] bool is_full() const { return batches_ == shader::kMaxScanBatches; }

  /// Records two phases. Once they have run, Ring::read_sums() has the counts.
  void count(Step& step) const;
  /// For batches that were counted in an earlier phase. Needs a barrier after it.
  void place(const Commands& commands, const Slice& slice);

 private:
  const ComputeResources& resources_;
  shader::ScanParameters parameters_;
  std::uint32_t batches_ = 0;
  std::uint32_t most_tiles_ = 1;
};

}  // namespace vkmr::vulkan
