#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vkmr::os {

/// Prepares the standard streams and returns the arguments after the program's name, in UTF-8.
std::vector<std::string> start_process(int argc, char** argv);

/// Nothing if the variable is unset or empty.
std::optional<std::string> environment(const char* name);

/// Where the user's programs keep files that they can do without.
std::optional<std::string> cache_folder();

/// How many processors' worth of time Linux's control groups allow this process, rounded up, or
/// nothing if they set no limit. It looks for /proc and /sys in the folder `root`.
std::optional<unsigned> cpu_quota(const std::string& root = "");

/// The processors that this process may run on, or fewer if it has a quota of time on them.
unsigned usable_processors();

/// Returns `wanted`, or fewer if `ulimit` does not allow each thread its own heap and open files.
unsigned affordable_threads(unsigned wanted);

/// As many threads as can be afforded, of `limit` or else of one for each processor.
inline unsigned threads_within(std::optional<unsigned> limit) {
  return limit == 1U ? 1 : affordable_threads(limit ? *limit : usable_processors());
}

std::uint64_t physical_memory();

std::uint64_t process_id();

/// User and system time of all threads so far.
double cpu_seconds();
/// The same for this thread alone.
double thread_cpu_seconds();

}  // namespace vkmr::os
