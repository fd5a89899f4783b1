#pragma once

#include <optional>

#include "base/stopwatch.hpp"
#include "base/ticker.hpp"
#include "input/line_source.hpp"

namespace vkmr::cli {

/// While it lives, a long run shows one line on standard error, if that is a terminal.
class Progress {
 public:
  /// It shows nothing for one of several files that are read at once.
  Progress(const LineSource& source, bool has_company);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

 private:
  void show(const LineSource& source);

  Stopwatch clock_;
  std::size_t shown_width_ = 0;
  std::optional<Ticker> ticker_;
};

}  // namespace vkmr::cli
