#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "base/format.hpp"

namespace vkmr {

enum class ErrorKind { mismatch, bad_input, device };

/// A failure whose message is meant for the user.
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string cause) : kind_(kind), message_(std::move(cause)) {}

  [[nodiscard]] ErrorKind kind() const { return kind_; }
  /// The places, and then the cause.
  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  /// The message without its places.
  [[nodiscard]] const char* cause() const { return what() + places_size_; }
  /// Puts a file, a field or a device before the places so far.
  void add_place(std::string_view place);
  /// Adds a place after which add_place() adds no more. It is for an output or a temporary file
  /// that fails while an input is being read, and that input is not to blame.
  void blame(std::string_view place);

  /// What to do about it on the command line, or nothing. The library leaves it out.
  [[nodiscard]] const std::string& hint() const { return hint_; }
  void set_hint(std::string hint) { hint_ = std::move(hint); }

 private:
  std::string hint_;
  ErrorKind kind_;
  std::string message_;

  std::size_t places_size_ = 0;
  bool has_last_place_ = false;
};

template <ErrorKind kKind>
class ErrorOfKind : public Error {
 public:
  template <class... Args>
  explicit ErrorOfKind(fmt::format_string<Args...> format, Args&&... args)
      : Error(kKind, formatted(format, std::forward<Args>(args)...)) {}
};

/// A root or a proof differs from what it had to be.
using MismatchError = ErrorOfKind<ErrorKind::mismatch>;
/// Bad usage, bad input or failed I/O.
using InputError = ErrorOfKind<ErrorKind::bad_input>;
/// A device is missing, has failed or computes wrongly.
using DeviceError = ErrorOfKind<ErrorKind::device>;

/// The message, and then the hint.
std::string describe(const Error& error);
/// The same for any std::exception.
std::string describe(const std::exception_ptr& error);

/// For `throw with_hint(InputError("it is a folder"), "use -r")`.
template <class SomeError>
SomeError with_hint(SomeError error, std::string hint) {
  error.set_hint(std::move(hint));
  return error;
}

/// Returns action(), and adds `place` to any Error from it.
template <class Action>
auto at_place(std::string_view place, const Action& action) {
  try {
    return action();
  } catch (Error& error) {
    error.add_place(place);
    throw;
  }
}

/// Runs `action`, and blames `place` for any InputError from it.
template <class Action>
void blaming(std::string_view place, const Action& action) {
  try {
    action();
  } catch (InputError& error) {
    error.blame(place);
    throw;
  }
}

}  // namespace vkmr
