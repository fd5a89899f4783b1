#pragma once

#include <functional>

#include "formats/state.hpp"

namespace vkmr {

/// A file that a run saves its tree to, together with its other outputs or not at all. While it
/// lives, other runs that would save to the same file wait. Errors name the file.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Does the slow part of saving, and changes nothing that a reader sees.
  virtual void prepare(const SavedState& /*state*/) {}

  /// A file that did not exist at first could not be locked then, so call this again before saving.
  virtual void lock() = 0;

  /// Saves the state and then runs `next`. If that throws, the old file comes back. Does nothing
  /// and returns false if the file has appeared since lock().
  [[nodiscard]] virtual bool save(const SavedState& state, const std::function<void()>& next) = 0;
};

}  // namespace vkmr
