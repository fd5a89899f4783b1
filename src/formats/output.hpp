#pragma once

#include <functional>
#include <optional>
#include <string>

#include "formats/state.hpp"
#include "os/replace.hpp"

namespace vkmr {

/// A file that a run saves its tree to, together with its other outputs or not at all. While it
/// lives, other runs that would save to the same file wait. Errors name the file.
class Output {
 public:
  /// `before_waiting` is called if another run has the lock.
  Output(std::string path, std::function<void()> before_waiting)
      : path_(std::move(path)),
        target_(at_place(path_, [&] { return os::replacement_target(path_); })),
        before_waiting_(std::move(before_waiting)) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Does the slow part of saving, and changes nothing that a reader sees.
  virtual void prepare(const SavedState& /*state*/) {}

  /// A file that did not exist at first could not be locked then, so call this again before saving.
  virtual void lock() = 0;

  [[nodiscard]] bool has_lock() const { return lock_.has_value(); }

  /// Saves the state and then runs `next`. If that throws, the old file comes back. Does nothing
  /// and returns false if the file has appeared since lock().
  [[nodiscard]] virtual bool save(const SavedState& state, const std::function<void()>& next) = 0;

 protected:
  /// Returns false if there is no file to lock yet.
  bool acquire_lock() {
    if (lock_) return true;
    if (auto lock = os::WriterLock::acquire(target_, before_waiting_))
      lock_.emplace(std::move(*lock));
    return lock_.has_value();
  }

  /// Runs `step`. If that throws, it runs `undo` before the error goes on.
  void run_or_undo(const std::function<void()>& step, const std::function<void()>& undo) const {
    try {
      step();
    } catch (...) {
      at_place(path_ + ": the run failed, but this keeps its records", undo);
      throw;
    }
  }

  std::string path_;
  /// Where the path leads, after any symbolic links.
  std::string target_;
  std::function<void()> before_waiting_;
  std::optional<os::WriterLock> lock_;
};

}  // namespace vkmr
