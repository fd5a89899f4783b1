#include "formats/state_file.hpp"

#include <utility>

#include "base/error.hpp"
#include "formats/text_file.hpp"
#include "os/signal_delay.hpp"

namespace vkmr {

StateFile::StateFile(std::string path, std::function<void()> before_waiting)
    : Output(std::move(path), std::move(before_waiting)) {
  lock();
}

void StateFile::lock() {
  if (is_locked()) return;
  at_place(path_, [&] {
    if (!acquire_lock()) return;
    // A slip such as `--save-state *.txt` must not cost the data.
    const std::string text = read_up_to(target_, kMaxStateSize);
    if (!Lines(text).done() && !claims_to_be_state(text)) {
      throw InputError("it is not a vkmr state, so it is not replaced");
    }
    old_content_ = read_content();
  });
}

StateFile::Content StateFile::read_content() const {
  // As UTF-16, a state has twice its size.
  Content content = os::read_regular_file(target_, 2 * kMaxStateSize + 1);
  if (content) check_size(text_of(*content), 2 * kMaxStateSize, "state");
  return content;
}

void StateFile::check_unchanged() const {
  if (is_locked() && read_content() != old_content_) {
    throw InputError("something else changed it during this run, so it is not replaced");
  }
}

os::Draft StateFile::draft_of(const SavedState& state) const {
  check_unchanged();
  os::check_replaceable(target_);
  return {target_, bytes_of(format_state(state)), os::Durability::survives_power_loss};
}

void StateFile::check_writable(const SavedState& state) const {
  at_place(path_, [&] { const os::Draft unused = draft_of(state); });
}

void StateFile::save_progress(const SavedState& state) {
  lock();
  at_place(path_, [&] {
    const os::SignalDelay delay;
    const std::string text = format_state(state);
    auto draft =
        std::make_unique<os::Draft>(target_, bytes_of(text), os::Durability::survives_power_loss);
    check_unchanged();
    draft->install();
    progress_ = std::move(draft);
    old_content_.emplace(text.begin(), text.end());
  });
}

bool StateFile::save(const SavedState& state, const std::function<void()>& next) {
  // The copy of the old state is written first, since a full disk may be what makes `next` fail.
  std::optional<os::Draft> old;
  os::Draft fresh = at_place(path_, [&] { return draft_of(state); });
  const bool installed = at_place(path_, [&] {
    if (old_content_) {
      old.emplace(target_, *old_content_, os::Durability::survives_power_loss);
      old->backdate(os::File::open(target_).version().value());
    }
    // Writing the drafts took a while.
    check_unchanged();
    if (!is_locked() && os::is_regular_file(target_)) return false;
    fresh.install();
    return true;
  });
  if (installed) run_or_undo(next, [&] { old ? old->install() : os::remove_file(target_); });
  return installed;
}

}  // namespace vkmr
