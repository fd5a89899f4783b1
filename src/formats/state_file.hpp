#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/state.hpp"
#include "input/batch.hpp"
#include "os/replace.hpp"

namespace vkmr {

/// The file in which a run will save its state. While this lives, other runs that would save there
/// wait, so make it before loading a state that may be the same file. Errors name the file.
class StateFile {
 public:
  /// Refuses a file that holds anything but a state.
  StateFile(std::string path, std::function<void()> before_waiting);

  /// A file that did not exist at first cannot be locked then. Call this again before saving.
  void lock();
  /// Throws what save() would, as far as that can be told without changing the file.
  void rehearse(const SavedState& state) const;
  /// Replaces the file whole, and then runs `announce`. If that throws, the old file comes back.
  /// Does nothing and returns false if a file has appeared since lock(), which must then be
  /// repeated.
  [[nodiscard]] bool save(const SavedState& state, const std::function<void()>& announce) const;

  /// Replaces the file for good, in a run that goes on. The lock stays.
  void save_progress(const SavedState& state);

 private:
  using Content = std::optional<std::vector<std::uint8_t>>;

  [[nodiscard]] bool is_locked() const { return lock_ || progress_; }
  [[nodiscard]] Content read_content() const;
  void check_unchanged() const;
  [[nodiscard]] os::Draft draft_of(const SavedState& state) const;

  std::string path_;
  std::string target_;
  std::function<void()> before_waiting_;
  std::optional<os::WriterLock> lock_;
  /// The last that was installed, which has the lock from then on.
  std::unique_ptr<os::Draft> progress_;
  /// The bytes that were there when it was locked, or that this run has put there.
  Content old_content_;
};

}  // namespace vkmr
