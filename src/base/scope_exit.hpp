#pragma once

#include <functional>
#include <utility>

namespace vkmr {

/// Calls `action`, which must not throw, when this object is destroyed.
class ScopeExit {
 public:
  explicit ScopeExit(std::function<void()> action) : action_(std::move(action)) {}
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;
  ~ScopeExit() { action_(); }

 private:
  std::function<void()> action_;
};

}  // namespace vkmr
