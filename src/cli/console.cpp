#include "cli/console.hpp"

#include <optional>

#include "base/text.hpp"
#include "cli/progress.hpp"
#include "os/file.hpp"

namespace vkmr::cli {

void print(std::string_view text) {
  try {
    os::File::standard_output().write(bytes_of(text));
  } catch (const InputError& error) {
    // It is no InputError, which an operation may take for a fault of one input among several.
    Error failure(ErrorKind::bad_input, error.what());
    failure.blame("standard output");
    throw failure;  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
}

void print_with_name(std::string_view line) {
  static const bool is_terminal = os::File::standard_output().is_terminal();
  is_terminal ? print(printable(line.substr(0, line.size() - 1)) + '\n') : print(line);
}

void print_aside(std::string_view text) noexcept {
  try {
    os::File::standard_error().write(bytes_of(text));
  } catch (const std::exception&) {
  }
}

void tell(std::string_view message) { print_aside(formatted("vkmr: {}\n", message)); }

void ConsoleEvents::note(std::string_view message) {
  if (volume_ == Volume::everything) tell(message);
}

void ConsoleEvents::warn(std::string_view message) {
  if (volume_ != Volume::only_trouble) tell(message);
}

void ConsoleEvents::fail(const Error& error) {
  if (volume_ != Volume::only_trouble || error.kind() != ErrorKind::mismatch) tell(describe(error));
}

void ConsoleEvents::watch(const std::function<ReadProgress()>& progress,
                          const std::function<void()>& work) {
  std::optional<Progress> shown;
  if (volume_ != Volume::only_trouble) shown.emplace(progress);
  work();
}

void ConsoleEvents::wait_for_output() { os::File::standard_output().wait_until_writable(); }

}  // namespace vkmr::cli
