#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/mutex.hpp"
#include "engines/engine.hpp"
#include "engines/many_trees.hpp"
#include "engines/tuning.hpp"
#include "engines/vulkan/api/device_info.hpp"

namespace vkmr {

struct EngineChoice {
  /// auto, cpu, cpu:KERNEL, reference, or what vulkan::select_device() takes.
  std::string device = "auto";
  bool cross_check = false;
  Tuning tuning;
  /// Whether `auto` may fork, to see whether the drivers crash before it loads them.
  bool tries_drivers_in_child = false;
  vulkan::Notify notify;
};

/// Throws DeviceError if a forced device is missing or fails. A cross-check throws in its first
/// run.
std::unique_ptr<Engine> select_engine(const EngineChoice& choice, const Scheme& scheme);

/// Whether that choice of device forces one of Vulkan's.
bool names_vulkan_device(std::string_view device);

/// Opens an engine for each scheme on first use, and keeps it. Safe from several threads.
class EnginePool {
 public:
  explicit EnginePool(EngineChoice choice) : choice_(std::move(choice)) {}

  [[nodiscard]] const EngineChoice& choice() const { return choice_; }

  std::shared_ptr<Engine> engine_for(const Scheme& scheme) {
    const MutexLock lock(mutex_);
    std::shared_ptr<Engine>& engine = engines_[&scheme];
    if (!engine) engine = select_engine(choice_, scheme);
    return engine;
  }

  /// As vkmr::build_trees(), on these engines. One is opened only if a tree asks for it.
  void build_trees(const ManyTrees& trees);

 private:
  EngineChoice choice_;
  Mutex mutex_;
  std::map<const Scheme*, std::shared_ptr<Engine>> engines_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
