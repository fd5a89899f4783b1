#include "cli/progress.hpp"

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "os/file.hpp"

namespace vkmr::cli {
namespace {

constexpr std::chrono::milliseconds kInterval{250};
constexpr double kQuietSeconds = 1;

}  // namespace

Progress::Progress(const std::function<ReadProgress()>& measure) {
  if (os::File::standard_error().is_terminal()) {
    ticker_.emplace(kInterval, [this, &measure] { show(measure()); });
  }
}

Progress::~Progress() {
  ticker_.reset();
  if (shown_width_ > 0) print_aside(formatted("\r{:{}}\r", "", shown_width_));
}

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

}  // namespace vkmr::cli
