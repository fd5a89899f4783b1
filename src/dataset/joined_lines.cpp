#include "dataset/joined_lines.hpp"

#include <algorithm>
#include <atomic>

#include "base/task_group.hpp"
#include "dataset/named_input.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// Returns whether the file can be joined to others.
bool cut_to_lines(const Dataset& dataset, FilePart& part, InputChanges& changes) {
  bool is_plain = false;
  const auto find_first_record = [&](BatchSource& source) {
    auto* const lines = dynamic_cast<LineSource*>(&source);
    is_plain = lines != nullptr && !lines->input().is_filtered();
    if (is_plain) part.skipped = lines->input().stream().position();
  };
  changes = read_input(open_input(part.name), dataset.spec, find_first_record, dataset.origin);
  if (!is_plain || changes.still_packed || part.skipped > part.version.size) return false;
  if (part.size() == 0) return true;

  const Framing framing = dataset.spec.framing();
  std::uint8_t last = 0;
  part.read_at(part.version.size - 1, {&last, 1});
  if (last != framing.separator) part.added = framing.separator;
  // A CR at the very end belongs to its record, and a line end after it would drop it.
  return !framing.drops_cr || last != '\r';
}

}  // namespace

std::optional<JoinedLines> JoinedLines::of(const Dataset& dataset, const ReadOptions& options) {
  const Spec& spec = dataset.spec;
  if (spec.decompresses || !spec.types.empty() || spec.encoding == Encoding::block)
    return std::nullopt;

  const std::size_t count = dataset.names.size();
  JoinedLines joined{std::vector<FilePart>(count), std::vector<InputChanges>(count)};
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> can_join = true;
  const auto work = [&] {
    try {
      for (std::size_t i = 0; can_join && (i = next++) < count;) {
        const std::optional<FilePart> part = FilePart::of(dataset.names[i]);
        if (!part || !cut_to_lines(dataset, joined.parts[i] = *part, joined.changes[i]))
          can_join = false;
      }
    } catch (const Error&) {
      can_join = false;
    }
  };
  constexpr std::size_t kPartsForThread = 8;
  const std::size_t threads =
      std::min<std::size_t>(os::threads_within(options.most_threads), count / kPartsForThread);
  TaskGroup tasks([&] { can_join = false; });
  for (std::size_t i = 1; i < threads; ++i) tasks.try_start(work);
  tasks.finish(work);
  return can_join ? std::optional(std::move(joined)) : std::nullopt;
}

}  // namespace vkmr
