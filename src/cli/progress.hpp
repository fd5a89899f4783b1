#pragma once

#include <functional>
#include <optional>

#include "base/stopwatch.hpp"
#include "base/ticker.hpp"
#include "input/batch_source.hpp"

namespace vkmr::cli {

/// While it lives, a long run shows one line on standard error, if that is a terminal.
class Progress {
 public:
  /// Another thread calls `measure`, which must outlive this.
  explicit Progress(const std::function<ReadProgress()>& measure);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

 private:
  void show(const ReadProgress& progress);

  Stopwatch clock_;
  std::size_t shown_width_ = 0;
  std::optional<Ticker> ticker_;
};

}  // namespace vkmr::cli
