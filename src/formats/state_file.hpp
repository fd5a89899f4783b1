#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/output.hpp"
#include "formats/state.hpp"
#include "input/batch.hpp"
#include "os/replace.hpp"

namespace vkmr {

/// The file in which a run will save its state.
class StateFile final : public Output {
 public:
  /// Refuses a file that holds anything but a state.
  StateFile(std::string path, std::function<void()> before_waiting);

  void lock() override;

  /// Throws what save() would, as far as that can be told without changing the file.
  void check_writable(const SavedState& state) const;
  [[nodiscard]] bool save(const SavedState& state, const std::function<void()>& next) override;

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
