#include "job/packed_parts.hpp"

#include <algorithm>
#include <list>

#include "base/task_group.hpp"
#include "engines/leaves.hpp"
#include "job/run/tree_builder.hpp"

namespace vkmr {
namespace {

/// The leaves of all parts that wait for their turn take at most this much memory.
constexpr std::size_t kMostWaitingBytes = 768 * kMiB;
/// With fewer threads than this, less is used.
constexpr unsigned kLeastShares = 32;

bool can_hash_ahead(const Dataset& dataset, const Context& context) {
  const Spec& spec = dataset.spec;
  // Chunks run on into the next part, rows are compared in order, and a witness tree replaces its
  // first leaf. A cross-check cannot stop in the middle of a part.
  return spec.decompresses && dataset.names.size() > 1 && !dataset.opened && !spec.chunk_size &&
         spec.types.empty() && spec.encoding != Encoding::wtx && !context.choice().cross_check;
}

/// Passes on the parts' messages, and adds up their progress.
class PartEvents final : public Events {
 public:
  explicit PartEvents(Events& events) : events_(events) {}

  void note(std::string_view message) override { events_.note(message); }
  void warn(std::string_view message) override { events_.warn(message); }

  void while_reading(const BatchSource& source, const std::function<void()>& read) {
    MutexLock lock(mutex_);
    const auto entry = sources_.insert(sources_.end(), &source);
    lock.unlock();
    const ScopeExit finish([&] {
      const MutexLock again(mutex_);
      finished_ += source.progress().done;
      sources_.erase(entry);
    });
    read();
  }

  ReadProgress progress() {
    const MutexLock lock(mutex_);
    std::uint64_t done = finished_;
    for (const BatchSource* source : sources_) done += source->progress().done;
    return {done};
  }

 private:
  Events& events_;
  Mutex mutex_;
  std::list<const BatchSource*> sources_ VKMR_GUARDED_BY(mutex_);
  std::uint64_t finished_ VKMR_GUARDED_BY(mutex_) = 0;
};

void hash_ahead(BatchSource& source, const Scheme& scheme, std::size_t most_leaves,
                const Context& context, const RecordConsumer& consume) {
  HeldLeaves leaves;
  const std::uint64_t end = source.tally().records + most_leaves;
  const RunRequest request{.sink = &leaves, .stops_at_leaves = true, .should_stop = [&] {
                             return source.tally().records >= end;
                           }};
  context.engine_for(scheme)->run(source, CompactRange(scheme), request);
  context.wait_for_earlier_trees();
  read_leaves(leaves.all(), consume);
}

}  // namespace

Reading read_leaves_or_records(const Dataset& dataset, const Context& context,
                               const RecordConsumer& consume) {
  if (!can_hash_ahead(dataset, context)) return read_records(dataset, context, consume);

  std::vector<Dataset> parts;
  parts.reserve(dataset.names.size());
  for (const std::string& name : dataset.names)
    parts.push_back({{name}, dataset.spec, dataset.origin});
  const std::size_t most_leaves =
      kMostWaitingBytes / sizeof(Digest) / std::max(context.reading_threads(), kLeastShares);

  PartEvents events(context.events());
  Reading total;
  const auto read_part = [&](std::size_t position, const Context& own) {
    const Reading part = read_records(parts[position], own, [&](BatchSource& source) {
      events.while_reading(source, [&] {
        if (own.runs_beside_others())
          hash_ahead(source, *dataset.spec.scheme, most_leaves, own, consume);
        consume(source);
      });
    });
    total = {total.bytes + part.bytes, std::max(total.leaves, part.leaves)};
  };
  context.events().watch([&] { return events.progress(); },
                         [&] {
                           for_each_dataset(parts, context.with_events(events), read_part,
                                            [](std::size_t, const Error&) { throw; });
                         });
  return total;
}

}  // namespace vkmr
