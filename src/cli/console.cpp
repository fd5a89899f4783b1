#include "cli/console.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/ticker.hpp"
#include "input/batch_source.hpp"
#include "os/file.hpp"

namespace vkmr::cli {
namespace {

constexpr std::chrono::milliseconds kInterval{250};
constexpr double kQuietSeconds = 1;

/// While it lives, a long run shows one line on standard error, if that is a terminal.
class Progress {
 public:
  /// Another thread calls `measure`, which must outlive this.
  explicit Progress(const std::function<ReadProgress()>& measure) {
    if (os::File::standard_error().is_terminal())
      ticker_.emplace(kInterval, [this, &measure] { show(measure()); });
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    ticker_.reset();
    if (shown_width_ > 0) print_aside(formatted("\r{:{}}\r", "", shown_width_));
  }

 private:
  void show(const ReadProgress& progress);

  Stopwatch clock_;
  std::size_t shown_width_ = 0;
  std::optional<Ticker> ticker_;
};

void Progress::show(const ReadProgress& progress) {
  const double seconds = clock_.seconds();
  if (seconds < kQuietSeconds) return;
  const std::uint64_t done = progress.done;
  const auto amount = [&](std::uint64_t count) {
    return progress.is_in_records ? counted(count, "record") : format_size(count);
  };
  std::string line = amount(done);
  if (progress.total) line += formatted(" of {}", amount(*progress.total));
  line += formatted(" in {:.0f} s, {}/s", seconds,
                    amount(static_cast<std::uint64_t>(static_cast<double>(done) / seconds)));
  shown_width_ = std::max(shown_width_, line.size());
  print_aside(formatted("\r{:{}}", line, shown_width_));
}

}  // namespace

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
