#pragma once

#include <string_view>
#include <vector>

#include "engines/vulkan/api/device_info.hpp"
#include "engines/vulkan/api/vk.hpp"

namespace vkmr::vulkan {

/// The loader, opened at run time, and the devices of its drivers.
class Instance {
 public:
  explicit Instance(Notify notify = {});

  void notify(std::string_view message) const {
    if (notify_) notify_(message);
  }
  [[nodiscard]] const std::vector<DeviceInfo>& devices() const { return devices_; }
  [[nodiscard]] const vk::raii::PhysicalDevice& physical(const DeviceInfo& device) const {
    return physical_.at(device.index);
  }

 private:
  Notify notify_;
  vk::raii::Context context_;
  vk::raii::Instance instance_;
  std::vector<vk::raii::PhysicalDevice> physical_;
  std::vector<DeviceInfo> devices_;
};

}  // namespace vkmr::vulkan
