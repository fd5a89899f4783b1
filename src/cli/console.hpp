#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace vkmr::cli {

/// Writes results to standard output, unbuffered. Throws OutputError.
void print(std::string_view text);

/// A line of results that has a file's name in it. If standard output is a terminal, the name's
/// controls are made visible, so that they cannot hide the result.
std::string for_terminal(std::string line);

/// No later result could be delivered either, so this ends the whole command.
class OutputError : public Error {
 public:
  explicit OutputError(const std::string& message) : Error(ErrorKind::bad_input, message) {}
};

/// Writes to standard error. There is nowhere to report a failure to.
void print_aside(std::string_view text) noexcept;

/// A line on standard error, after the program's name.
void tell(std::string_view message);

/// What one thread would have printed on either stream, kept for its turn.
class HeldOutput {
 public:
  /// Runs `action`, and keeps what it prints on this thread.
  void hold(const std::function<void()>& action);
  /// Throws OutputError.
  void release() const;

  struct Piece {
    bool is_result;
    std::string text;
  };

 private:
  std::vector<Piece> pieces_;
};

}  // namespace vkmr::cli
