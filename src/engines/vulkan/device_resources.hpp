#pragma once

#include <bit>
#include <deque>
#include <memory>
#include <optional>

#include "engines/vulkan/compute/slice.hpp"
#include "engines/vulkan/compute/step.hpp"
#include "engines/vulkan/feed/uploader.hpp"
#include "engines/vulkan/sizing.hpp"
#include "engines/vulkan/small_runs.hpp"

namespace vkmr::vulkan {

/// A device with all that an engine keeps on it between runs.
struct DeviceResources {
  /// Where an allocation is refused, it tries again with smaller ones.
  DeviceResources(std::shared_ptr<const Instance> instance, const DeviceInfo& info,
                  const Scheme& scheme, const Tuning& tuning);

  ComputeResources for_computing() { return {*ring, pipelines, commands, step_times, slices}; }

  Device device;
  std::endian word_order;
  ReductionShape reduction;
  Sizing sizing;
  Pipelines pipelines;
  Commands commands;
  std::optional<Timestamps> step_times;
  std::optional<Ring> ring;
  /// Two, so that one fills while the other is reduced; one if memory is short.
  std::deque<Slice> slices;
  /// Unless memory is unified.
  std::optional<Uploader> uploader;
  SmallRuns small_runs{*this};

 private:
  void allocate(bool times_stages);
};

}  // namespace vkmr::vulkan
