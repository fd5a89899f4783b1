#include "cli/delivery.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"
#include "os/signal_delay.hpp"

namespace vkmr::cli {

Delivery::Delivery(const Options& options) {
  const auto waiting_for = [](const std::string& path, std::string_view noun) {
    return [notice = formatted("{}: another run is using this {}; waiting for it to end",
                               printable(path), noun)] { tell(notice); };
  };
  if (options.save_state)
    file_.emplace(*options.save_state, waiting_for(*options.save_state, "state"));
  if (options.save_tree)
    tree_file_.emplace(*options.save_tree, waiting_for(*options.save_tree, "tree"));
}

void Delivery::rehearse(const SavedState& state) {
  if (!file_) return;
  file_->lock();
  const os::SignalDelay delay;
  file_->rehearse(state);
}

void Delivery::deliver(const SavedState& state, std::string_view output) {
  if (!file_ && !tree_file_) return print(output);
  if (tree_file_) tree_file_->prepare(state);
  // A root cannot be taken back and a state can, so the state goes first. All waiting is done
  // before that, while Ctrl-C still works.
  const auto announce = [&] {
    if (output.empty()) return;
    os::SignalDelay::check();
    print(output);
  };
  const auto save_tree_and_announce = [&] { tree_file_ ? tree_file_->save(announce) : announce(); };
  while (true) {
    if (file_) file_->lock();
    if (tree_file_) tree_file_->lock();
    if (!output.empty()) os::File::standard_output().wait_until_writable();
    os::SignalDelay delay;
    if (!file_) save_tree_and_announce();
    if (!file_ || file_->save(state, save_tree_and_announce)) return delay.ignore_until_exit();
  }
}

}  // namespace vkmr::cli
