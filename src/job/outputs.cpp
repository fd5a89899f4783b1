#include "job/outputs.hpp"

#include <span>

#include "dataset/named_input.hpp"
#include "os/signal_delay.hpp"

namespace vkmr {
namespace {

std::string final_path(const std::string& path) {
  return at_place(path, [&] { return os::canonical_path(os::replacement_target(path)); });
}

/// Each output is saved around the later ones, so that a failure of any undoes those before it.
bool save_all(std::span<Output* const> outputs, const SavedState& state,
              const std::function<void()>& last_step) {
  return outputs.front()->save(state, [&] {
    if (outputs.size() == 1) return last_step();
    if (!save_all(outputs.subspan(1), state, last_step))
      throw InputError("another run has just created one of this run's files");
  });
}

}  // namespace

std::vector<std::string> OutputPaths::all() const {
  std::vector<std::string> paths;
  if (state) paths.push_back(*state);
  if (tree) paths.push_back(*tree);
  return paths;
}

OutputTransaction::OutputTransaction(const OutputPaths& paths, Events& events, const Spec& spec)
    : events_(events) {
  if (paths.tree == kStandardInput)
    throw InputError("--save-tree needs a file, since it writes at several places");
  if (paths.state && paths.tree && final_path(*paths.state) == final_path(*paths.tree))
    throw InputError("--save-tree and --save-state need two different files");

  const auto waiting_for = [&](const std::string& path, std::string_view noun) {
    return [&events, message = formatted("{}: another run is using this {}; waiting for it to end",
                                         printable(path), noun)] { events.warn(message); };
  };
  if (paths.state)
    outputs_.push_back(&state_.emplace(*paths.state, waiting_for(*paths.state, "state")));
  if (!paths.tree) return;
  const auto before_waiting = waiting_for(*paths.tree, "tree");
  if (spec.scheme->verity() == Verity::none) {
    outputs_.push_back(&tree_.emplace(*paths.tree, before_waiting));
  } else {
    outputs_.push_back(&verity_.emplace(*paths.tree, before_waiting, spec));
  }
}

void OutputTransaction::check_writable(const SavedState& state) {
  if (!state_) return;
  state_->lock();
  const os::SignalDelay delay;
  state_->check_writable(state);
}

void OutputTransaction::commit(const SavedState& state, const std::function<void()>& publish) {
  if (outputs_.empty()) return publish ? publish() : void();
  for (Output* output : outputs_) output->prepare(state);

  // A file can be put back and a printed root cannot, so the files go first. All waiting is done
  // before that, while Ctrl-C still works.
  const auto last_step = [&] {
    if (!publish) return;
    os::SignalDelay::check();
    publish();
  };
  while (true) {
    for (Output* output : outputs_) output->lock();
    if (publish) events_.wait_for_output();
    os::SignalDelay delay;
    if (save_all(outputs_, state, last_step)) return delay.ignore_until_exit();
  }
}

}  // namespace vkmr
