#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "engines/engine.hpp"

namespace vkmr {

/// Returns null if there is no GPU, and throws DeviceError if there is one that fails. It may also
/// return null once `abandoned` is set.
using GpuOpener = std::function<std::unique_ptr<Engine>(const std::atomic<bool>& abandoned)>;

/// Runs a GpuOpener on a thread of its own.
///
/// A call into a driver cannot be interrupted, so the destructor does not wait for it: the opening
/// thread goes on, and closes what it has opened. But exit() waits, since it tears the drivers
/// down.
class GpuOpening {
 public:
  /// Throws std::system_error if no thread can be had.
  explicit GpuOpening(GpuOpener open);
  GpuOpening(const GpuOpening&) = delete;
  GpuOpening& operator=(const GpuOpening&) = delete;
  ~GpuOpening();

  [[nodiscard]] bool is_done() const;
  /// Once it is done: returns or throws what the opener did.
  std::unique_ptr<Engine> take();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace vkmr
