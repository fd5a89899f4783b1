#pragma once

#include <string_view>

#include "job/context.hpp"

namespace vkmr::cli {

/// Writes results to standard output, unbuffered. Throws Error.
void print(std::string_view text);

/// Prints a line that has a file's name in it. On a terminal the name's controls are made visible,
/// so that they cannot hide the result.
void print_with_name(std::string_view line);

/// Writes to standard error. There is nowhere to report a failure to.
void print_aside(std::string_view text) noexcept;

/// A line on standard error, after the program's name.
void tell(std::string_view message);

/// Shows an operation's events on standard error.
class ConsoleEvents final : public Events {
 public:
  enum class Volume {
    everything,
    no_notes,
    /// Only the causes of an exit status above 1.
    only_trouble
  };

  explicit ConsoleEvents(Volume volume) : volume_(volume) {}

  void note(std::string_view message) override;
  void warn(std::string_view message) override;
  void fail(const Error& error) override;
  void watch(const std::function<ReadProgress()>& progress,
             const std::function<void()>& work) override;
  void wait_for_output() override;

 private:
  Volume volume_;
};

}  // namespace vkmr::cli
