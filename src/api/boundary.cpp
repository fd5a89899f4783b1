#include "api/boundary.hpp"

#include <algorithm>
#include <cstring>

#include "base/task_group.hpp"
#include "base/text.hpp"

namespace vkmr::api {
namespace {

/// Not a string: setting this must not fail, and it must outlast the thread's destructors.
thread_local std::array<char, 1024> message{};

void set_message(std::string_view start, std::string_view rest) {
  rest = start_of(rest, message.size() - 1 - start.size());
  *std::copy(rest.begin(), rest.end(), std::copy(start.begin(), start.end(), message.data())) =
      '\0';
}

}  // namespace

vkmr_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    set_message("", error.what());
    if (error.kind() == ErrorKind::mismatch) return VKMR_MISMATCH;
    return error.kind() == ErrorKind::device ? VKMR_DEVICE_FAILURE : VKMR_BAD_INPUT;
  } catch (const Cancelled&) {
    set_message("it was cancelled", "");
    return VKMR_CANCELLED;
  } catch (const std::bad_alloc&) {
    set_message("out of memory", "");
    return VKMR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    set_message("internal error: ", error.what());
  } catch (...) {
    set_message("internal error", "");
  }
  return VKMR_INTERNAL_ERROR;
}

const char* last_message() noexcept { return message.data(); }

Bytes bytes_at(const void* data, std::uint64_t size, std::string_view name) {
  if (size == 0) return {};
  if (size > PTRDIFF_MAX) throw InputError("`{}` cannot have {} bytes", name, size);
  return {&required(static_cast<const std::uint8_t*>(data), name), static_cast<std::size_t>(size)};
}

void read_struct(const void* given, std::size_t first_size, MutableBytes into) {
  constexpr std::uint64_t kLargestStruct = 4096;
  std::uint64_t size = 0;
  std::memcpy(&size, given, sizeof size);
  if (size < first_size || size > kLargestStruct) {
    throw InputError("struct_size is {}; it must be the sizeof of its struct", size);
  }
  const Bytes all = bytes_at(given, size, "");
  const std::size_t known = std::min(all.size(), into.size());
  // Passing over an option could give another root than the caller means.
  const Bytes unknown = all.subspan(known);
  if (std::any_of(unknown.begin(), unknown.end(), [](std::uint8_t byte) { return byte != 0; })) {
    throw InputError("a field is set that libvkmr {} does not have", VKMR_VERSION);
  }
  std::copy_n(all.data(), known, into.data());
}

}  // namespace vkmr::api
