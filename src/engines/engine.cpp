#include "engines/engine.hpp"

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "base/text.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// A pipe's writer runs at the same time. If it finds no idle processor, it takes that of a thread
/// whose batch all the others then wait for.
unsigned default_threads(const BatchSource& source) {
  const unsigned processors = os::usable_processors();
  return source.has_random_access() ? processors : processors - processors / 4;
}

}  // namespace

void Engine::check_scheme(const CompactRange& tree) const {
  if (tree.scheme() != scheme_) {
    throw InputError("an engine for the {} scheme cannot take a tree in {}", scheme_.name,
                     tree.scheme().name);
  }
}

RunResult Engine::run(BatchSource& source, const CompactRange& tree, const RunRequest& request) {
  check_scheme(tree);
  const std::uint64_t earlier_records = source.tally().records;
  try {
    RunResult result = build(source, tree, request);
    source.throw_failure();
    const std::uint64_t end = tree.end() + (source.tally().records - earlier_records);
    if (request.stops_at_leaves) result.tree = CompactRange(scheme_, end);
    if (result.tree.end() != end) {
      throw DeviceError("{}: it lost count of the records", printable(result.report.device));
    }
    return result;
  } catch (const Cancelled&) {
    // A failure of the source may be what led another thread to cancel this run.
    source.throw_failure();
    throw;
  }
}

Digest Engine::root(const CompactRange& tree) const {
  check_scheme(tree);
  return fold(tree);
}

std::optional<Batch> RunBatches::next(BatchRoom& room) {
  if (request_.asks_to_stop()) return std::nullopt;
  std::optional<Batch> batch = source_.next(room);
  if (!batch) source_ended_ = true;
  return batch;
}

unsigned RunRequest::useful_threads(const BatchSource& source, std::size_t batch_size,
                                    std::optional<unsigned> wanted) const {
  const std::uint64_t batches = divide_up<std::uint64_t>(source.remaining().value_or(UINT64_MAX),
                                                         std::min(batch_size, kMaxListedBytes));
  // Counting the processors takes longer than hashing a short input.
  if (batches <= 1 || most_threads == 1U) return 1;
  const unsigned threads = wanted ? *wanted : default_threads(source);
  return static_cast<unsigned>(
      std::min<std::uint64_t>({batches, threads, most_threads.value_or(threads)}));
}

}  // namespace vkmr
