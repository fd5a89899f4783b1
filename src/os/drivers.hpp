#pragma once

#include <functional>
#include <optional>
#include <string>

/// Living beside GPU drivers: other people's code, which runs inside this process.
namespace vkmr::os {

/// Whether the system has a GPU's device file. Only Linux can say no.
bool shows_gpu();

/// Whether `ulimit -v` or `-d` leaves drivers the gigabytes of addresses that they expect.
bool has_room_for_drivers();

/// A text that changes when drivers or libraries are installed, or the environment chooses others.
std::string driver_fingerprint();

/// What `task` returns, or nothing if it crashed. On Linux it runs in a copy of this process, which
/// has no standard streams, and ends with the calling thread. Elsewhere it runs right here.
/// `task` must not throw, nor need a lock that another thread may hold.
std::optional<std::string> run_in_child_process(const std::function<std::string()>& task);

/// A crash after note_driver_loaded() then writes `message` to standard error and ends the process
/// with `status`. It sets signal handlers, so it is for a program's main().
void report_driver_crashes(const char* message, int status);
void note_driver_loaded();
/// Such a crash also removes this file. Only the first call counts.
void remove_on_driver_crash(const std::string& path);

/// Call this just before the exit. Linux takes some 50 ms to close a GPU, and a process has not
/// ended until then. So a child that does nothing else keeps the device files open until this
/// process is gone. Not in a container, whose first process may never collect that child.
void close_gpus_after_exit() noexcept;

/// Does that for the open files whose paths `is_kept` accepts, even in a container.
void close_after_exit(const std::function<bool(const std::string&)>& is_kept);

}  // namespace vkmr::os
