#pragma once

#include <atomic>

/// A Vulkan layer that makes a software driver fail, or pass for another device. Each new instance
/// reads VKMR_TEST_FAULT and VKMR_TEST_DEVICE, which docs/testing.md describes.
namespace vkmr::test {

/// What the layer has seen since the last instance was made.
struct LayerCounts {
  /// Calls of the kind that the fault strikes.
  std::atomic<int> candidates = 0;
  std::atomic<int> faults = 0;
  std::atomic<int> failed_waits = 0;
  std::atomic<int> live_objects = 0;
  std::atomic<int> copy_queue_submits = 0;
  /// Allocations for which the presented device had no room.
  std::atomic<int> refusals = 0;
};

/// For a test that links to the layer, and so shares it with the loader.
[[gnu::visibility("default")]] const LayerCounts& layer_counts();

}  // namespace vkmr::test
