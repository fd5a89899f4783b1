#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/output.hpp"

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

  /// The draft that save_progress() installed last. It holds the lock from then on.
  std::unique_ptr<os::Draft> progress_;
  /// What the file held when it was locked, or what this run has saved there since.
  Content old_content_;
};

}  // namespace vkmr
