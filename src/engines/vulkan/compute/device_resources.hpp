#pragma once

#include <bit>
#include <deque>
#include <memory>
#include <optional>

#include "engines/vulkan/compute/sizing.hpp"
#include "engines/vulkan/compute/slice.hpp"
#include "engines/vulkan/feed/uploader.hpp"

namespace vkmr::vulkan {

/// A device with all that an engine keeps on it between runs.
struct DeviceResources {
  /// Where an allocation is refused, it tries again with smaller ones.
  DeviceResources(std::shared_ptr<const Instance> instance, const DeviceInfo& info,
                  const Scheme& scheme, const Tuning& tuning);

  Device device;
  std::endian word_order;
  ReductionShape reduction;
  Sizing sizing;
  Pipelines pipelines;
  Commands commands;
  /// Present only if stages are timed.
  std::optional<Timestamps> step_times;
  std::optional<Ring> ring;
  /// There are two, so that one fills while the other is reduced, or one if memory is short.
  std::deque<Slice> slices;
  /// Absent if memory is unified.
  std::optional<Uploader> uploader;

 private:
  void allocate(bool times_stages);
};

}  // namespace vkmr::vulkan
