#include "os/drivers.hpp"

namespace vkmr::os {

// macOS and Windows always have a GPU, and their drivers do not work in a copy of a process.

bool shows_gpu() { return true; }
bool has_room_for_drivers() { return true; }
std::string driver_fingerprint() { return ""; }
std::optional<std::string> run_in_child_process(const std::function<std::string()>& task) {
  return task();
}

void report_driver_crashes(const char* /*message*/, int /*status*/) {}
void note_driver_loaded() {}
void remove_on_driver_crash(const std::string& /*path*/) {}

void close_gpus_after_exit() noexcept {}
void close_after_exit(const std::function<bool(const std::string&)>& /*is_kept*/) {}

}  // namespace vkmr::os
