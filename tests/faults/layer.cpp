#include "faults/layer.hpp"

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "faults/layer_devices.hpp"

namespace vkmr::test {
namespace {

constexpr VkDeviceSize kAtomSize = 256;
constexpr std::uint8_t kJunk = 0xa5;
constexpr std::uint32_t kCopyFamily = 1;

/// The next link's function of this type. All instances have the same layers and driver.
template <class Function>
Function next = nullptr;

struct Allocation {
  VkDevice device;
  VkMemoryType type;
  VkDeviceSize size;
  std::uint8_t* real = nullptr;
  /// What the host sees of memory that is not coherent.
  std::vector<std::uint8_t> shadow;
};

/// The driver has one queue, so this stands for the second. It begins as every handle must.
struct CopyQueue {
  void* loader_table = nullptr;
  VkQueue real = nullptr;
};

struct Settings {
  std::string fault;
  int first_victim = 0;
  std::optional<PresentedDevice> device;
};

Settings settings;
LayerCounts counts;

std::mutex memory_mutex;
std::map<VkDeviceMemory, Allocation> allocations;

std::mutex queue_mutex;
std::map<VkDevice, CopyQueue> copy_queues;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): set between runs
  return value != nullptr ? value : "";
}

/// Returns false for a device that it does not know.
bool read_settings() {
  settings = {};
  counts.candidates = counts.faults = counts.live_objects = 0;
  counts.copy_queue_submits = counts.refusals = counts.failed_waits = 0;
  const std::string fault = variable("VKMR_TEST_FAULT");
  const std::size_t colon = fault.find(':');
  settings.fault = fault.substr(0, colon);
  settings.first_victim = colon == std::string::npos ? 1 : std::atoi(&fault[colon + 1]);
  const std::string name = variable("VKMR_TEST_DEVICE");
  for (const PresentedDevice& device : presented_devices()) {
    if (device.name == name) settings.device = device;
  }
  return name.empty() || settings.device;
}

// Faults.

enum class Lasts { once, for_good };

bool strikes(std::string_view fault, Lasts lasts) {
  if (fault != settings.fault) return false;
  const int call = ++counts.candidates;
  const bool hit =
      lasts == Lasts::once ? call == settings.first_victim : call >= settings.first_victim;
  if (hit) ++counts.faults;
  return hit;
}

bool is_refused() { return strikes("refuse", Lasts::once); }
bool is_lost() { return strikes("lose", Lasts::for_good); }

template <class... Args>
VkResult fallible(Args... args) {
  return is_refused() ? VK_ERROR_OUT_OF_HOST_MEMORY : next<VkResult (*)(Args...)>(args...);
}

VkResult count_object(VkResult result) {
  if (result == VK_SUCCESS) ++counts.live_objects;
  return result;
}

template <class... Args>
VkResult create(Args... args) {
  return count_object(fallible(args...));
}

template <class Handle>
void destroy(VkDevice device, Handle object, const VkAllocationCallbacks* allocator) {
  if (object != VK_NULL_HANDLE) --counts.live_objects;
  next<decltype(&destroy<Handle>)>(device, object, allocator);
}

template <class Handle>
void destroy_parent(Handle parent, const VkAllocationCallbacks* allocator) {
  --counts.live_objects;
  next<decltype(&destroy_parent<Handle>)>(parent, allocator);
}

template <class... Args>
VkResult losable(Args... args) {
  return is_lost() ? VK_ERROR_DEVICE_LOST : fallible(args...);
}

/// A wait that fails leaves the work running.
template <class... Args>
VkResult wait(Args... args) {
  const bool times_out = strikes("timeout", Lasts::for_good) || strikes("suspend", Lasts::once);
  const VkResult result = times_out ? VK_TIMEOUT : losable(args...);
  if (result != VK_SUCCESS) ++counts.failed_waits;
  return result;
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
  if (strikes("crash", Lasts::once)) std::abort();
  if (strikes("submit", Lasts::once)) return VK_ERROR_UNKNOWN;
  const std::lock_guard lock(queue_mutex);
  for (auto& [device, copy_queue] : copy_queues) {
    if (queue != reinterpret_cast<VkQueue>(&copy_queue)) continue;
    queue = copy_queue.real;
    ++counts.copy_queue_submits;
  }
  return losable(queue, count, submits, fence);
}

template <class... Args>
void barrier(Args... args) {
  if (!strikes("no_barriers", Lasts::for_good)) next<void (*)(Args...)>(args...);
}

void copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, std::uint32_t count,
                 const VkBufferCopy* regions) {
  next<PFN_vkCmdCopyBuffer>(commands, from, to, count, regions);
  if (!strikes("garble", Lasts::once)) return;
  for (const VkBufferCopy& region : std::span(regions, count)) {
    next<PFN_vkCmdFillBuffer>(commands, to, region.dstOffset, sizeof(std::uint32_t), kJunk);
  }
}

// Memory. Every presented type is the driver's first, which is coherent and cached.

void memory_properties(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties* memory) {
  if (!settings.device) return next<PFN_vkGetPhysicalDeviceMemoryProperties>(physical, memory);
  *memory = {};
  for (const VkMemoryType type : settings.device->memory) {
    memory->memoryTypes[memory->memoryTypeCount++] = type;
    memory->memoryHeapCount = std::max(memory->memoryHeapCount, type.heapIndex + 1);
  }
  memory->memoryHeaps[0] = {settings.device->heap_size, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
  memory->memoryHeaps[1] = {settings.device->heap_size, 0};
}

void buffer_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
  next<PFN_vkGetBufferMemoryRequirements>(device, buffer, needs);
  if (settings.device) needs->memoryTypeBits = (1U << settings.device->memory.size()) - 1;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  if (strikes("exhaust", Lasts::for_good)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const std::lock_guard lock(memory_mutex);
  Allocation allocation{device, {PresentedDevice::kCoherent, 0}, info->allocationSize};
  if (const auto& presented = settings.device) {
    allocation.type = presented->memory.at(info->memoryTypeIndex);
    const std::uint32_t heap = allocation.type.heapIndex;
    VkDeviceSize used = heap == 0 ? presented->taken : 0;
    for (const auto& [handle, other] : allocations) {
      if (other.device == device && other.type.heapIndex == heap) used += other.size;
    }
    if (used + allocation.size > presented->heap_size) {
      ++counts.refusals;
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
  }
  VkMemoryAllocateInfo real = *info;
  real.memoryTypeIndex = 0;
  const VkResult result = create(device, &std::as_const(real), allocator, memory);
  if (result != VK_SUCCESS) return result;

  void* mapped = nullptr;
  next<PFN_vkMapMemory>(device, *memory, 0, VK_WHOLE_SIZE, 0, &mapped);
  // Otherwise it would hold zeros, or the right answers of an earlier run.
  allocation.real = static_cast<std::uint8_t*>(std::memset(mapped, kJunk, allocation.size));
  const VkMemoryPropertyFlags coherence =
      allocation.type.propertyFlags & PresentedDevice::kCoherent;
  if (coherence == PresentedDevice::kVisible) allocation.shadow.assign(allocation.size, kJunk);
  allocations[*memory] = std::move(allocation);
  return VK_SUCCESS;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const std::lock_guard lock(memory_mutex);
  allocations.erase(memory);
  destroy(device, memory, allocator);
}

VkResult map_memory(VkDevice, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize,
                    VkMemoryMapFlags, void** data) {
  const std::lock_guard lock(memory_mutex);
  Allocation& allocation = allocations.at(memory);
  if (is_refused() || (allocation.type.propertyFlags & PresentedDevice::kVisible) == 0) {
    return VK_ERROR_MEMORY_MAP_FAILED;
  }
  *data = (allocation.shadow.empty() ? allocation.real : allocation.shadow.data()) + offset;
  return VK_SUCCESS;
}

/// Flushes or invalidates.
template <bool to_device>
VkResult synchronise(VkDevice, std::uint32_t count, const VkMappedMemoryRange* ranges) {
  if (is_refused()) return VK_ERROR_OUT_OF_HOST_MEMORY;
  if (strikes(to_device ? "no_flush" : "no_invalidate", Lasts::for_good)) return VK_SUCCESS;
  const std::lock_guard lock(memory_mutex);
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    Allocation& allocation = allocations.at(range.memory);
    if (allocation.shadow.empty()) continue;
    std::uint8_t* const host = allocation.shadow.data() + range.offset;
    std::uint8_t* const real = allocation.real + range.offset;
    std::memcpy(to_device ? real : host, to_device ? host : real,
                std::min(range.size, allocation.size - range.offset));
  }
  return VK_SUCCESS;
}

// Properties.

void present(VkPhysicalDeviceProperties& properties) {
  const PresentedDevice& device = *settings.device;
  const std::string name = "Pretend " + std::string(device.name);
  std::copy_n(name.c_str(), name.size() + 1, properties.deviceName);
  properties.deviceType = device.type;
  VkPhysicalDeviceLimits& limits = properties.limits;
  limits.nonCoherentAtomSize = kAtomSize;
  limits.timestampComputeAndGraphics = device.has_timestamps ? VK_TRUE : VK_FALSE;
  if (device.invocations == 0) return;
  properties.apiVersion = VK_API_VERSION_1_1;
  limits.maxComputeWorkGroupInvocations = device.invocations;
  limits.maxComputeWorkGroupSize[0] = limits.maxComputeWorkGroupSize[1] = device.invocations;
  std::fill_n(limits.maxComputeWorkGroupCount, 3, 65535);
  limits.maxComputeSharedMemorySize = 16 * kKiB;
  limits.maxStorageBufferRange = 128 * kMiB;
  limits.maxPushConstantsSize = 128;
  limits.maxBoundDescriptorSets = limits.maxPerStageDescriptorStorageBuffers = 4;
  limits.maxMemoryAllocationCount = 4096;
  limits.minStorageBufferOffsetAlignment = 256;
}

void properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* found) {
  next<PFN_vkGetPhysicalDeviceProperties>(physical, found);
  if (settings.device) present(*found);
}

/// The first structure of that type in a chain.
template <class Structure>
Structure* find_in(const void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain));
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Structure*>(link);
}

void chained_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* found) {
  next<PFN_vkGetPhysicalDeviceProperties2>(physical, found);
  if (!settings.device) return;
  present(found->properties);
  auto* const subgroups = find_in<VkPhysicalDeviceSubgroupProperties>(
      found, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  if (subgroups != nullptr && !settings.device->has_shuffles) {
    subgroups->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
  }
  auto* const driver = find_in<VkPhysicalDeviceDriverProperties>(
      found, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  if (driver != nullptr && settings.device->is_radv) driver->driverID = VK_DRIVER_ID_MESA_RADV;
}

/// Vulkan's way to return a list.
template <class Item>
VkResult give(const std::vector<Item>& all, std::uint32_t* count, Item* items) {
  const auto size = static_cast<std::uint32_t>(all.size());
  *count = items == nullptr ? size : std::min(*count, size);
  if (items != nullptr) std::copy_n(all.begin(), *count, items);
  return *count < size ? VK_INCOMPLETE : VK_SUCCESS;
}

VkResult extensions(VkPhysicalDevice physical, const char* layer, std::uint32_t* count,
                    VkExtensionProperties* found) {
  std::uint32_t size = 1024;
  std::vector<VkExtensionProperties> all(size);
  const VkResult result = fallible(physical, layer, &size, all.data());
  if (result != VK_SUCCESS) return result;
  all.resize(size);
  if (settings.device && settings.device->is_portability_subset) {
    all.push_back({"VK_KHR_portability_subset", 1});
  }
  return give(all, count, found);
}

// Queues. All presented families are the driver's first.

void families(VkPhysicalDevice physical, std::uint32_t* count, VkQueueFamilyProperties* found) {
  std::vector<VkQueueFamilyProperties> all(1);
  std::uint32_t size = 1;
  next<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(physical, &size, all.data());
  if (settings.device && !settings.device->has_timestamps) all[0].timestampValidBits = 0;
  if (settings.device && settings.device->has_copy_queue) {
    all.push_back(all[0]);
    all[kCopyFamily].queueFlags = VK_QUEUE_TRANSFER_BIT;
  }
  give(all, count, found);
}

void get_queue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  next<PFN_vkGetDeviceQueue>(device, 0, index, queue);
  if (family != kCopyFamily) return;
  const std::lock_guard lock(queue_mutex);
  copy_queues[device] = {*reinterpret_cast<void**>(device), *queue};
  *queue = reinterpret_cast<VkQueue>(&copy_queues[device]);
}

VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkCommandPool* pool) {
  VkCommandPoolCreateInfo real = *info;
  real.queueFamilyIndex = 0;
  return create(device, &std::as_const(real), allocator, pool);
}

// The loader's side.

/// Takes this layer's link off the chain that the loader passes down.
template <class LayerInfo>
auto take_link(const void* chain, VkStructureType type) {
  auto* info = find_in<LayerInfo>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) info = find_in<LayerInfo>(info->pNext, type);
  return std::exchange(info->u.pLayerInfo, info->u.pLayerInfo->pNext);
}

struct Hook {
  const char* name;
  /// Null if the layer only calls it.
  PFN_vkVoidFunction own;
  void (*link)(PFN_vkVoidFunction);
};

template <class Function>
Hook make_hook(const char* name, Function own) {
  return {name, reinterpret_cast<PFN_vkVoidFunction>(own),
          [](PFN_vkVoidFunction found) { next<Function> = reinterpret_cast<Function>(found); }};
}

#define HOOK(name, own) make_hook<PFN_##name>(#name, own)

const std::array kDeviceHooks{
    HOOK(vkDestroyDevice, destroy_parent),
    HOOK(vkGetDeviceQueue, get_queue),
    HOOK(vkQueueSubmit, submit),
    HOOK(vkWaitForFences, wait),
    HOOK(vkGetQueryPoolResults, losable),
    HOOK(vkCmdCopyBuffer, copy_buffer),
    HOOK(vkCmdPipelineBarrier, barrier),
    HOOK(vkCmdFillBuffer, nullptr),
    HOOK(vkGetBufferMemoryRequirements, buffer_needs),
    HOOK(vkAllocateMemory, allocate),
    HOOK(vkFreeMemory, free_memory),
    HOOK(vkMapMemory, map_memory),
    HOOK(vkFlushMappedMemoryRanges, synchronise<true>),
    HOOK(vkInvalidateMappedMemoryRanges, synchronise<false>),
    HOOK(vkCreateCommandPool, create_pool),
    HOOK(vkDestroyCommandPool, destroy),
    HOOK(vkCreateBuffer, create),
    HOOK(vkDestroyBuffer, destroy),
    HOOK(vkCreateFence, create),
    HOOK(vkDestroyFence, destroy),
    HOOK(vkCreateQueryPool, create),
    HOOK(vkDestroyQueryPool, destroy),
    HOOK(vkCreateShaderModule, create),
    HOOK(vkDestroyShaderModule, destroy),
    HOOK(vkCreatePipelineCache, create),
    HOOK(vkDestroyPipelineCache, destroy),
    HOOK(vkCreatePipelineLayout, create),
    HOOK(vkDestroyPipelineLayout, destroy),
    HOOK(vkCreateComputePipelines, create),
    HOOK(vkDestroyPipeline, destroy),
    HOOK(vkCreateDescriptorSetLayout, create),
    HOOK(vkDestroyDescriptorSetLayout, destroy),
    HOOK(vkCreateDescriptorPool, create),
    HOOK(vkDestroyDescriptorPool, destroy),
    HOOK(vkAllocateDescriptorSets, fallible),
    HOOK(vkAllocateCommandBuffers, fallible),
    HOOK(vkBindBufferMemory, fallible),
    HOOK(vkGetPipelineCacheData, fallible),
    HOOK(vkResetCommandPool, fallible),
    HOOK(vkBeginCommandBuffer, fallible),
    HOOK(vkEndCommandBuffer, fallible),
    HOOK(vkResetFences, fallible),
};

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  const auto find =
      take_link<VkLayerDeviceCreateInfo>(info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          ->pfnNextGetDeviceProcAddr;
  next<PFN_vkGetDeviceProcAddr> = find;
  VkDeviceCreateInfo real = *info;
  real.queueCreateInfoCount = 1;
  const VkResult result = count_object(losable(physical, &std::as_const(real), allocator, device));
  if (result != VK_SUCCESS) return result;
  for (const Hook& hook : kDeviceHooks) hook.link(find(*device, hook.name));
  return result;
}

const std::array kInstanceHooks{
    HOOK(vkDestroyInstance, destroy_parent),
    HOOK(vkEnumeratePhysicalDevices, fallible),
    HOOK(vkEnumerateDeviceExtensionProperties, extensions),
    HOOK(vkGetPhysicalDeviceProperties, properties),
    HOOK(vkGetPhysicalDeviceProperties2, chained_properties),
    HOOK(vkGetPhysicalDeviceMemoryProperties, memory_properties),
    HOOK(vkGetPhysicalDeviceQueueFamilyProperties, families),
    HOOK(vkCreateDevice, create_device),
};

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  if (!read_settings()) return VK_ERROR_INITIALIZATION_FAILED;
  const auto find =
      take_link<VkLayerInstanceCreateInfo>(info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  next<PFN_vkGetInstanceProcAddr> = find;
  HOOK(vkCreateInstance, nullptr).link(find(nullptr, "vkCreateInstance"));
  const VkResult result = create(info, allocator, instance);
  if (result != VK_SUCCESS) return result;
  for (const Hook& hook : kInstanceHooks) hook.link(find(*instance, hook.name));
  return result;
}

PFN_vkVoidFunction own_function(std::span<const Hook> hooks, std::string_view name) {
  for (const Hook& hook : hooks) {
    if (name == hook.name) return hook.own;
  }
  return nullptr;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const std::array entries{HOOK(vkGetDeviceProcAddr, device_function)};
  if (const auto own = own_function(entries, name)) return own;
  if (const auto own = own_function(kDeviceHooks, name)) return own;
  return next<PFN_vkGetDeviceProcAddr>(device, name);
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  const std::array entries{HOOK(vkGetInstanceProcAddr, instance_function),
                           HOOK(vkGetDeviceProcAddr, device_function),
                           HOOK(vkCreateInstance, create_instance)};
  if (const auto own = own_function(entries, name)) return own;
  if (const auto own = own_function(kInstanceHooks, name)) return own;
  return next<PFN_vkGetInstanceProcAddr>(instance, name);
}

}  // namespace

const LayerCounts& layer_counts() { return counts; }

}  // namespace vkmr::test

extern "C" [[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = vkmr::test::instance_function;
  pVersionStruct->pfnGetDeviceProcAddr = vkmr::test::device_function;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
