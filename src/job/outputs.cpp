#include "job/outputs.hpp"

#include <algorithm>
#include <span>

#include "dataset/named_input.hpp"
#include "os/signal_delay.hpp"

namespace vkmr {
namespace {

std::string final_path(const std::string& path) {
  return at_place(path, [&] { return os::canonical_path(os::replacement_target(path)); });
}

std::function<void()> notice_of_waiting(Events& events, const std::string& path,
                                        std::string_view noun) {
  return [&events, message = formatted("{}: another run is using this {}; waiting for it to end",
                                       printable(path), noun)] { events.warn(message); };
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

  if (paths.created) {
    created_ = final_path(*paths.created);
    const std::vector<std::string> all = paths.all();
    if (std::none_of(all.begin(), all.end(),
                     [&](const std::string& path) { return final_path(path) == created_; }))
      throw InputError(
          "--create needs the same file for --resume and for --save-state or --save-tree");
  }
  if (paths.state) open(state_, *paths.state, "state");
  if (!paths.tree) return;
  if (spec.scheme->verity() == Verity::none) {
    open(tree_, *paths.tree, "tree");
    return;
  }
  outputs_.push_back(
      &verity_.emplace(*paths.tree, notice_of_waiting(events, *paths.tree, "tree"), spec));
}

OutputTransaction::~OutputTransaction() {
  try {
    if (has_created()) os::remove_file(*created_);
  } catch (const std::exception&) {
    // An empty file counts as absent.
  }
}

template <class File>
void OutputTransaction::open(std::optional<File>& file, const std::string& path,
                             std::string_view noun) {
  const bool creates = created_ && final_path(path) == created_;
  // A run that has failed takes its empty file away again.
  do {
    if (creates) at_place(path, [&] { os::create_if_missing(*created_); });
    file.emplace(path, notice_of_waiting(events_, path, noun));
  } while (creates && !file->has_lock());
  outputs_.push_back(&*file);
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
    std::optional<os::SignalDelay> delay;
    if (events_.owns_process()) delay.emplace();
    if (save_all(outputs_, state, last_step)) return delay ? delay->ignore_until_exit() : void();
  }
}

}  // namespace vkmr
