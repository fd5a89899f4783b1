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

/// The processors that this process may run on, or fewer if it has a quota of time on them.
unsigned usable_processors();

/// `wanted`, or fewer if `ulimit` leaves too little for each to have its own heap and an open file.
unsigned affordable_threads(unsigned wanted);

std::uint64_t physical_memory();

/// User and system time of all threads so far.
double cpu_seconds();
/// The same for this thread alone.
double thread_cpu_seconds();

}  // namespace vkmr::os
