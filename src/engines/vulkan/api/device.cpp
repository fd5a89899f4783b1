#include "engines/vulkan/api/device.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

namespace vkmr::vulkan {
namespace {

using namespace std::chrono_literals;

constexpr auto kComputes = vk::QueueFlagBits::eCompute;
constexpr auto kDraws = vk::QueueFlagBits::eGraphics;
constexpr auto kCopies = vk::QueueFlagBits::eTransfer;

// These are longer than the kernel's own watchdogs. Software drivers compile shaders on first use.
constexpr std::chrono::seconds kHardwareTimeout = 20s;
constexpr std::chrono::seconds kSoftwareTimeout = 120s;
/// A timeout is counted in short waits, so that suspending the process uses up only one of them.
constexpr std::chrono::milliseconds kOneWait = 250ms;

std::optional<QueueFamily> find_family(const vk::raii::PhysicalDevice& physical,
                                       vk::QueueFlags wanted, vk::QueueFlags unwanted = {}) {
  const auto families = physical.getQueueFamilyProperties();
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & wanted) && !(families[i].queueFlags & unwanted)) {
      return QueueFamily{i, families[i].timestampValidBits};
    }
  }
  return std::nullopt;
}

/// A queue without graphics leaves the desktop its share of the device.
QueueFamily find_compute_family(const vk::raii::PhysicalDevice& physical) {
  const auto compute_only = find_family(physical, kComputes, kDraws);
  return compute_only ? *compute_only : find_family(physical, kComputes).value();
}

std::uint64_t find_largest_buffer(const vk::raii::PhysicalDevice& physical) {
  using Allocations = vk::PhysicalDeviceMaintenance3Properties;
  const auto chain = physical.getProperties2<vk::PhysicalDeviceProperties2, Allocations>();
  // Shaders address bytes with 32 bits, and some drivers treat them as signed.
  return std::min<std::uint64_t>(
      {chain.get<vk::PhysicalDeviceProperties2>().properties.limits.maxStorageBufferRange,
       chain.get<Allocations>().maxMemoryAllocationSize, std::uint64_t{1} << 31});
}

bool is_unified(DeviceType type, const vk::PhysicalDeviceMemoryProperties& memory) {
  const auto shared =
      vk::MemoryPropertyFlagBits::eDeviceLocal | vk::MemoryPropertyFlagBits::eHostVisible;
  const std::span types(memory.memoryTypes.data(), memory.memoryTypeCount);
  return (type == DeviceType::integrated || type == DeviceType::software) &&
         std::any_of(types.begin(), types.end(),
                     [&](const auto& one) { return (one.propertyFlags & shared) == shared; });
}

vk::raii::Device create_device(const vk::raii::PhysicalDevice& physical, QueueFamily compute,
                               std::optional<QueueFamily> copy) {
  const float priority = 0.5F;
  const auto one_queue = [&](QueueFamily family) {
    return vk::DeviceQueueCreateInfo{
        .queueFamilyIndex = family.index, .queueCount = 1, .pQueuePriorities = &priority};
  };
  const std::array queues{one_queue(compute), one_queue(copy.value_or(compute))};
  // A device that lists this extension must be created with it.
  const char* const subset = "VK_KHR_portability_subset";
  const bool is_subset = lists(physical.enumerateDeviceExtensionProperties(), subset);
  return {physical, vk::DeviceCreateInfo{.queueCreateInfoCount = copy ? 2U : 1U,
                                         .pQueueCreateInfos = queues.data(),
                                         .enabledExtensionCount = is_subset ? 1U : 0U,
                                         .ppEnabledExtensionNames = &subset}};
}

DeviceInfo usable(DeviceInfo info) {
  if (info.obstacle) throw DeviceError("{}", *info.obstacle);
  return info;
}

}  // namespace

void Queue::submit(vk::CommandBuffer commands, vk::Fence fence) {
  const MutexLock lock(mutex_);
  queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &commands}, fence);
}

Device::Device(std::shared_ptr<const Instance> instance, DeviceInfo info)
    : instance_(std::move(instance)),
      info_(usable(std::move(info))),
      physical_(instance_->physical(info_)),
      properties_(physical_.getProperties()),
      memory_(physical_.getMemoryProperties()),
      largest_buffer_(find_largest_buffer(physical_)),
      has_unified_memory_(is_unified(info_.type, memory_)),
      compute_family_(find_compute_family(physical_)),
      copy_family_(has_unified_memory_ ? std::nullopt
                                       : find_family(physical_, kCopies, kComputes | kDraws)),
      device_(create_device(physical_, compute_family_, copy_family_)),
      compute_queue_(device_, compute_family_) {
  if (copy_family_) copy_queue_.emplace(device_, *copy_family_);
}

void Device::wait_for(const vk::raii::Fence& fence) {
  const auto limit = info_.type == DeviceType::software ? kSoftwareTimeout : kHardwareTimeout;
  const auto timeout = static_cast<std::uint64_t>(std::chrono::nanoseconds(kOneWait).count());
  try {
    for (auto waits = limit / kOneWait; waits > 0; --waits) {
      if (device_.waitForFences(*fence, VK_TRUE, timeout) == vk::Result::eSuccess) return;
    }
  } catch (const vk::SystemError&) {
    stuck_ = true;
    throw;
  }
  stuck_ = true;
  throw DeviceError("the device did not finish its work within {} s", limit.count());
}

void abandon(const void* object) {
  static Mutex mutex;
  static auto* const abandoned = new std::vector<const void*>;
  const MutexLock lock(mutex);
  abandoned->push_back(object);
}

}  // namespace vkmr::vulkan
