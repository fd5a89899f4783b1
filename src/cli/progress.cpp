#include "cli/progress.hpp"

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace vkmr::cli {
namespace {

constexpr std::chrono::milliseconds kInterval{250};
constexpr double kQuietSeconds = 1;

}  // namespace

Progress::Progress(const LineSource& source, bool has_company) {
  if (!has_company && source.remaining().value_or(UINT64_MAX) > kMiB &&
      os::File::standard_error().is_terminal()) {
    ticker_.emplace(kInterval, [this, &source] { show(source); });
  }
}

Progress::~Progress() {
  ticker_.reset();
  if (shown_width_ > 0) print_aside(formatted("\r{:{}}\r", "", shown_width_));
}

void Progress::show(const LineSource& source) {
  const double seconds = clock_.seconds();
  if (seconds < kQuietSeconds) return;
  const std::uint64_t done = source.bytes_read();
  std::string line = format_size(done);
  if (const auto size = source.input().size()) line += formatted(" of {}", format_size(*size));
  line += formatted(" in {:.0f} s, {}/s", seconds,
                    format_size(static_cast<std::uint64_t>(static_cast<double>(done) / seconds)));
  shown_width_ = std::max(shown_width_, line.size());
  print_aside(formatted("\r{:{}}", line, shown_width_));
}

}  // namespace vkmr::cli
