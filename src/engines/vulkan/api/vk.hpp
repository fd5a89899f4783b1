#pragma once

#define VK_NO_PROTOTYPES
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_TO_STRING

#include <algorithm>
#include <string_view>
#include <vulkan/vulkan_raii.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr::vulkan {

/// An allocation failed, and a smaller one may not.
class AllocationRefused : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

inline bool is_out_of_memory(const vk::SystemError& error) {
  const int code = error.code().value();
  return code == VK_ERROR_OUT_OF_HOST_MEMORY || code == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
         code == VK_ERROR_TOO_MANY_OBJECTS || code == VK_ERROR_MEMORY_MAP_FAILED;
}

/// "vk::Queue::submit: the device was lost".
inline std::string explain(const vk::SystemError& error) {
  const std::string_view message = error.what();
  const std::string_view call = message.substr(0, message.find(": "));
  if (is_out_of_memory(error)) return formatted("{}: out of memory", call);
  switch (const int code = error.code().value()) {
    case VK_ERROR_DEVICE_LOST:
      return formatted("{}: the device was lost", call);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return formatted("{}: no driver was found", call);
    case VK_ERROR_INITIALIZATION_FAILED:
      return formatted("{}: the driver could not start", call);
    default:
      return formatted("{}: error {}", call, code);
  }
}

/// Returns action(), with every failure of the device made a DeviceError that starts with `name`.
template <class Action>
auto with_device_name(std::string_view name, const Action& action) {
  try {
    return action();
  } catch (const vk::SystemError& error) {
    throw DeviceError("{}: {}", printable(name), explain(error));
  } catch (DeviceError& error) {
    error.add_place(name);
    throw;
  }
}

inline bool lists(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](const auto& extension) { return name == extension.extensionName.data(); });
}

}  // namespace vkmr::vulkan
