#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "os/threads.hpp"
#include "vkmr.h"

namespace vkmr::api {

// What stands between C callers and the C++ below.

/// Sets what vkmr_message() gives, from the exception that is being handled.
vkmr_status report_exception() noexcept;
const char* last_message() noexcept;

/// Runs `action`, and lets no exception out.
template <class Action>
vkmr_status guarded(const Action& action) noexcept {
  const os::CancellationDelay delay;
  try {
    action();
    return VKMR_OK;
  } catch (...) {
    return report_exception();
  }
}

/// Throws InputError for a null pointer.
template <class Pointee>
Pointee& required(Pointee* pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError("`{}` is NULL", name);
  return *pointer;
}

/// `data` may be null only if `size` is 0.
Bytes bytes_at(const void* data, std::uint64_t size, std::string_view name);

/// Copies a struct that starts with its size. `first_size` is what it had in its first release.
void read_struct(const void* given, std::size_t first_size, MutableBytes into);

/// A caller's struct, which may come from an older or a newer vkmr.h, as this release knows it.
/// What the caller does not have is zero, and so is everything if `given` is null.
template <class Struct>
Struct read_struct(const Struct* given, std::size_t first_size) {
  Struct known{};
  if (given != nullptr)
    read_struct(given, first_size, {reinterpret_cast<std::uint8_t*>(&known), sizeof known});
  return known;
}

}  // namespace vkmr::api
