#pragma once

#include <optional>
#include <string_view>

#include "cli/options.hpp"
#include "formats/state_file.hpp"

namespace vkmr::cli {

/// Prints a run's result and does what --save-state asks for: both or neither, so that a run which
/// failed can be repeated.
class Delivery {
 public:
  /// Waits for any other run that is saving to the same file. So it comes before states are loaded.
  explicit Delivery(const Options& options);

  /// Throws if the state could not be saved. Output that is too long to hold back follows this.
  void rehearse(const SavedState& state);
  /// With --save-state, it is the last thing that the process does.
  void deliver(const SavedState& state, std::string_view output);

 private:
  std::optional<StateFile> file_;
};

}  // namespace vkmr::cli
