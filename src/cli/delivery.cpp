#include "cli/delivery.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"
#include "os/signal_delay.hpp"

namespace vkmr::cli {

Delivery::Delivery(const Options& options) {
  if (!options.save_state) return;
  file_.emplace(*options.save_state, [name = printable(*options.save_state)] {
    tell(formatted("{}: another run is using this state; waiting for it to end", name));
  });
}

void Delivery::rehearse(const SavedState& state) {
  if (!file_) return;
  file_->lock();
  const os::SignalDelay delay;
  file_->rehearse(state);
}

void Delivery::deliver(const SavedState& state, std::string_view output) {
  if (!file_) return print(output);
  // A root cannot be taken back and a state can, so the state goes first. All waiting is done
  // before that, while Ctrl-C still works.
  const auto announce = [&] {
    if (output.empty()) return;
    os::SignalDelay::check();
    print(output);
  };
  while (true) {
    file_->lock();
    if (!output.empty()) os::File::standard_output().wait_until_writable();
    os::SignalDelay delay;
    if (file_->save(state, announce)) return delay.ignore_until_exit();
  }
}

}  // namespace vkmr::cli
