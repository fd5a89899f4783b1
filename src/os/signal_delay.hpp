#pragma once

#include <utility>
#include <vector>

namespace vkmr::os {

/// While it lives, a signal that would end the process waits, so that files can be put in order
/// first. The destructor then lets it act. There may be only one at a time.
class SignalDelay {
 public:
  SignalDelay();
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay();

  /// Throws Cancelled if a signal waits.
  static void check();
  /// Call this once the work is done, so that no signal can make the process seem to have failed.
  void ignore_until_exit() { replaced_.clear(); }

 private:
  /// Each signal with its earlier handler.
  std::vector<std::pair<int, void (*)(int)>> replaced_;
};

}  // namespace vkmr::os
