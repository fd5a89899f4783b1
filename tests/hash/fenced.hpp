#pragma once

#include "base/bytes.hpp"

namespace vkmr::test {

/// Random bytes that touch an inaccessible page, so that one step outside is a crash.
class Fenced {
 public:
  enum class Side { front, back };

  Fenced(std::size_t size, Side side);
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced();

  void forbid_writing() const;
  [[nodiscard]] MutableBytes bytes() const { return bytes_; }

 private:
  /// The whole pages between the two fences.
  MutableBytes room_;
  MutableBytes bytes_;
};

}  // namespace vkmr::test
