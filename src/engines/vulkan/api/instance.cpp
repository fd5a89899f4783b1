#include "engines/vulkan/api/instance.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "os/drivers.hpp"

namespace vkmr::vulkan {
namespace {

constexpr std::uint32_t kLeastShuffleLanes = 4;
constexpr std::uint32_t kBroadcom = 0x14e4;
constexpr std::uint32_t kSmallWorkgroup = 256;

// Vulkan's headers have names for these only from version 1.3.208.
constexpr const char* kPortabilityExtension = "VK_KHR_portability_enumeration";
constexpr vk::InstanceCreateFlags kEnumeratePortability{1U};

vk::raii::Context open_loader() {
  os::note_driver_loaded();
  try {
    return {};
  } catch (const std::runtime_error&) {
    throw DeviceError("its loader is not installed");
  }
}

vk::raii::Instance create_instance(const vk::raii::Context& context) {
  if (context.getDispatcher()->vkEnumerateInstanceVersion == nullptr) {
    throw DeviceError("its loader is older than version 1.1");
  }
  const vk::ApplicationInfo application{.pApplicationName = "vkmr",
                                        .apiVersion = VK_API_VERSION_1_1};
  // The loader hides MoltenVK without this. Asking whether it knows the extension would load every
  // driver one more time, so it is simply tried.
  try {
    return {context, vk::InstanceCreateInfo{.flags = kEnumeratePortability,
                                            .pApplicationInfo = &application,
                                            .enabledExtensionCount = 1,
                                            .ppEnabledExtensionNames = &kPortabilityExtension}};
  } catch (const vk::ExtensionNotPresentError&) {
    return {context, vk::InstanceCreateInfo{.pApplicationInfo = &application}};
  }
}

DeviceType type_of(vk::PhysicalDeviceType type) {
  switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu:
      return DeviceType::discrete;
    case vk::PhysicalDeviceType::eIntegratedGpu:
      return DeviceType::integrated;
    case vk::PhysicalDeviceType::eVirtualGpu:
      return DeviceType::virtualised;
    case vk::PhysicalDeviceType::eCpu:
      return DeviceType::software;
    default:
      return DeviceType::other;
  }
}

using Extensions = std::vector<vk::ExtensionProperties>;

void describe_subgroups(const vk::raii::PhysicalDevice& physical, const Extensions& extensions,
                        DeviceInfo& info) {
  using Subgroups = vk::PhysicalDeviceSubgroupProperties;
  using SizeControl = vk::PhysicalDeviceSubgroupSizeControlPropertiesEXT;
  const auto subgroups =
      physical.getProperties2<vk::PhysicalDeviceProperties2, Subgroups>().get<Subgroups>();
  info.min_subgroup_size = info.max_subgroup_size = subgroups.subgroupSize;
  if (lists(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) {
    const auto sizes =
        physical.getProperties2<vk::PhysicalDeviceProperties2, SizeControl>().get<SizeControl>();
    info.min_subgroup_size = sizes.minSubgroupSize;
    info.max_subgroup_size = sizes.maxSubgroupSize;
  }
  info.has_shuffles = (subgroups.supportedStages & vk::ShaderStageFlagBits::eCompute) &&
                      (subgroups.supportedOperations & vk::SubgroupFeatureFlagBits::eShuffle) &&
                      info.min_subgroup_size >= kLeastShuffleLanes;
}

void describe_driver(const vk::raii::PhysicalDevice& physical, const Extensions& extensions,
                     DeviceInfo& info) {
  if (!lists(extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) return;
  using Driver = vk::PhysicalDeviceDriverProperties;
  const auto driver =
      physical.getProperties2<vk::PhysicalDeviceProperties2, Driver>().get<Driver>();
  info.driver = formatted("{} {}", driver.driverName.data(), driver.driverInfo.data());
  if (driver.driverID == vk::DriverId::eMesaRadv) info.hash_form = HashForm::variable_rotates;
}

DeviceInfo describe(const vk::raii::PhysicalDevice& physical, std::size_t index) {
  const vk::PhysicalDeviceProperties properties = physical.getProperties();
  DeviceInfo info{.index = index,
                  .name = properties.deviceName.data(),
                  .driver = formatted("version {:#x}", properties.driverVersion),
                  .type = type_of(properties.deviceType)};
  info.is_small = info.type != DeviceType::software &&
                  (properties.vendorID == kBroadcom ||
                   properties.limits.maxComputeWorkGroupInvocations <= kSmallWorkgroup);

  const vk::PhysicalDeviceMemoryProperties memory = physical.getMemoryProperties();
  for (const vk::MemoryHeap& heap : std::span(memory.memoryHeaps.data(), memory.memoryHeapCount)) {
    if (heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal) {
      info.memory = std::max<std::uint64_t>(info.memory, heap.size);
    }
  }

  const auto families = physical.getQueueFamilyProperties();
  if (properties.apiVersion < VK_API_VERSION_1_1) {
    info.obstacle = "its driver is older than Vulkan 1.1";
  } else if (std::none_of(families.begin(), families.end(), [](const auto& family) {
               return bool(family.queueFlags & vk::QueueFlagBits::eCompute);
             })) {
    info.obstacle = "it has no compute queue";
  } else {
    const Extensions extensions = physical.enumerateDeviceExtensionProperties();
    describe_subgroups(physical, extensions, info);
    describe_driver(physical, extensions, info);
  }
  if (info.is_small) info.hash_form = HashForm::rolled;
  return info;
}

}  // namespace

Instance::Instance(Notify notify)
    : notify_(std::move(notify)),
      context_(open_loader()),
      instance_(create_instance(context_)),
      physical_(instance_.enumeratePhysicalDevices()) {
  for (const auto& physical : physical_) devices_.push_back(describe(physical, devices_.size()));
}

}  // namespace vkmr::vulkan
