#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <utility>

#include "engines/engine.hpp"
#include "engines/tuning.hpp"
#include "os/threads.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// The GPU that `auto` may use. Null if there is none that is worth it, no safe way to find out, or
/// `abandoned` is set. Throws DeviceError if there is one that fails.
///
/// With `tries_drivers_in_child`, a child process first finds out whether the drivers crash.
std::unique_ptr<Engine> find_gpu(const Scheme& scheme, const Tuning& tuning,
                                 bool tries_drivers_in_child, const std::atomic<bool>& abandoned);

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
  explicit GpuOpening(GpuOpener open) {
    const auto task = std::make_shared<std::packaged_task<std::unique_ptr<Engine>()>>(
        [open = std::move(open), abandoned = abandoned_] { return open(*abandoned); });
    engine_ = task->get_future();
    os::start_thread_that_exit_waits_for([task] { (*task)(); });
  }
  GpuOpening(const GpuOpening&) = delete;
  GpuOpening& operator=(const GpuOpening&) = delete;
  ~GpuOpening() { *abandoned_ = true; }

  [[nodiscard]] bool is_done() const {
    return engine_.valid() &&
           engine_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  /// Returns or throws what the opener did. Call it once, after is_done().
  std::unique_ptr<Engine> take() { return engine_.get(); }

 private:
  std::shared_ptr<std::atomic<bool>> abandoned_ = std::make_shared<std::atomic<bool>>(false);
  std::future<std::unique_ptr<Engine>> engine_;
};

}  // namespace vkmr
