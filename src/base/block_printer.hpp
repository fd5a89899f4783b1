#pragma once

#include <functional>
#include <string>
#include <utility>

#include "base/bytes.hpp"

namespace vkmr {

/// Gathers short texts, and writes them a block at a time.
class BlockPrinter {
 public:
  using Write = std::function<void(std::string_view)>;

  explicit BlockPrinter(Write write) : write_(std::move(write)) {}

  void add(std::string_view text) {
    held_ += text;
    if (held_.size() >= 64 * kKiB) flush();
  }

  void flush() {
    write_(held_);
    held_.clear();
  }

 private:
  Write write_;
  std::string held_;
};

}  // namespace vkmr
