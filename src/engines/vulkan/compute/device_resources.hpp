#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "engines/vulkan/api/device.hpp"
#include "engines/vulkan/compute/reduction_plan.hpp"
#include "engines/vulkan/compute/slice.hpp"
#include "engines/vulkan/feed/uploader.hpp"

namespace vkmr::vulkan {

/// The sizes of an engine's buffers, within the limits of its device.
struct Sizing {
  Sizing(const Device& device, const Tuning& tuning, Reduction reduction);

  /// Halves the sizes after an allocation was refused. Returns false if nothing can get smaller.
  bool shrink();
  /// The width of the slice that each of several small runs gets.
  [[nodiscard]] std::uint32_t small_slice_width() const;

  /// The most threads that read input.
  unsigned readers;
  std::uint32_t slots;
  /// The most staging buffers that are allocated. Unified memory needs none.
  std::size_t staging_buffers;
  std::size_t batch_size;
  /// Lines from a pipe use this size if it is smaller than batch_size.
  std::size_t pipe_batch_size;
  std::uint32_t slice_width;
};

/// Throws DeviceError if the device cannot run the reduction that is asked for.
ReductionShape choose_reduction(const DeviceInfo& device, const Tuning& tuning);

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
