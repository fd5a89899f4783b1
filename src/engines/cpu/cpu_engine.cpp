#include "engines/cpu/cpu_engine.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/task_group.hpp"
#include "base/text.hpp"
#include "base/turns.hpp"
#include "input/batch.hpp"
#include "input/lines.hpp"

namespace vkmr {
namespace {

/// With its leaves, a batch of this size stays in a core's own cache.
constexpr std::size_t kDefaultBatchSize = 256 * kKiB;

std::size_t batch_size_for(const BatchSource& source, const Tuning& tuning) {
  std::uint64_t size = tuning.batch_size.value_or(kDefaultBatchSize);
  if (source.content() != Content::chunks) size = std::min<std::uint64_t>(size, kMaxListedBytes);
  // A small buffer is quicker to allocate.
  size = std::min(size, source.remaining().value_or(size));
  return std::max(static_cast<std::size_t>(size), Tuning::kMinBatchSize);
}

/// Long records need larger batches to fill the hasher's lanes.
std::size_t next_batch_size(const BatchRoom& room, const Batch& last) {
  const std::size_t size = room.buffer.size();
  if (size < kDefaultBatchSize || room.hasher == nullptr) return size;
  // Long chunks are read in pieces, and larger ones take fewer system calls.
  if (last.content == Content::leaves)
    return last.ticket.input_size > size ? 2 * kDefaultBatchSize : size;
  const std::size_t groups = last.records.size() / room.hasher->lanes();
  if (groups < 2) return std::min(2 * size, kMaxListedBytes);
  return groups > 16 ? kDefaultBatchSize : size;
}

/// Splits one thread's time between stages.
class StageClock {
 public:
  /// Adds the time since the last call to `stage`, or drops that time if there is no stage.
  void finished(std::optional<Stage> stage) {
    const double now = clock_.seconds();
    if (stage) times_.add(*stage, now - last_);
    last_ = now;
  }
  [[nodiscard]] const StageTimes& times() const { return times_; }

 private:
  Stopwatch clock_;
  double last_ = 0;
  StageTimes times_;
};

/// Joins the ranges of several threads as they arrive, so that no thread waits for another.
class RangeJoiner {
 public:
  explicit RangeJoiner(LevelSink* sink) : sink_(sink) {}

  void add(CompactRange range) {
    if (range.begin() == range.end()) return;
    const MutexLock lock(mutex_);
    if (const auto right = runs_.extract(range.end())) range.append(right.mapped(), sink_);
    const auto after = runs_.lower_bound(range.begin());
    if (after != runs_.begin() && std::prev(after)->second.end() == range.begin()) {
      std::prev(after)->second.append(range, sink_);
    } else {
      runs_.emplace(range.begin(), std::move(range));
    }
  }

  /// Call this once all ranges have been added.
  void append_to(CompactRange& tree) {
    const MutexLock lock(mutex_);
    for (const auto& [begin, run] : runs_) tree.append(run, sink_);
  }

 private:
  LevelSink* sink_;
  Mutex mutex_;
  /// The key is the first leaf. Between any two runs lies a range that a thread is still hashing.
  std::map<std::uint64_t, CompactRange> runs_ VKMR_GUARDED_BY(mutex_);
};

/// Reads on several threads, and calls handle(room, batch, clock) once the batch's records are
/// listed. Each thread has its own copy of `handle`. Returns the mean times of the threads.
template <class Handler>
StageTimes for_each_batch(BatchSource& source, RunBatches& batches, const Tuning& tuning,
                          const Hasher* hasher, const Handler& handle,
                          const std::function<void()>& cancel) {
  const std::size_t size = batch_size_for(source, tuning);
  std::vector<StageTimes> times(batches.request().useful_threads(source, size, tuning.threads));
  const auto work = [&](StageTimes& own_times) {
    Handler own_handle = handle;
    BatchBuffer buffer(size);
    BatchRoom room{{buffer.data(), size}, hasher, static_cast<unsigned>(times.size())};
    StageClock clock;
    while (auto batch = batches.next(room)) {
      clock.finished(Stage::upload);
      if (batch->content == Content::lines) {
        Tally found;
        batch->records =
            split_lines(buffer.data(), batch->bytes, batch->framing, room.extents, found);
        batch->count_lines(found);
      }
      clock.finished(Stage::scan);
      own_handle(room, *batch, clock);
      if (tuning.batch_size) continue;
      if (const std::size_t next = next_batch_size(room, *batch); next != room.buffer.size()) {
        buffer = BatchBuffer(next);
        room.buffer = {buffer.data(), next};
      }
    }
    own_times = clock.times();
  };

  TaskGroup tasks([&] {
    source.cancel();
    cancel();
  });
  for (std::size_t i = 1; i < times.size(); ++i) tasks.try_start([&, i] { work(times[i]); });
  tasks.finish([&] { work(times[0]); });

  StageTimes mean;
  for (const StageTimes& own : times) mean.add(own, 1.0 / static_cast<double>(times.size()));
  return mean;
}

std::unique_ptr<Hasher> hasher_on_kernel(const Scheme& scheme, std::string_view kernel) {
  if (auto hasher = scheme.hashes.on_kernel(kernel)) return hasher;
  std::vector<std::string_view> names;
  for (const KernelInfo& known : scheme.hashes.kernels()) names.push_back(known.name);
  throw DeviceError("this processor has no kernel '{}'; it has {}", printable(kernel),
                    joined(names, ", "));
}

class CpuEngine : public Engine {
 public:
  CpuEngine(const Scheme& scheme, const Tuning& tuning, std::optional<std::string_view> kernel)
      : Engine(scheme),
        tuning_(tuning),
        name_(kernel ? formatted("cpu:{}", *kernel) : "cpu"),
        forced_hasher_(kernel ? hasher_on_kernel(scheme, *kernel) : nullptr),
        hasher_(kernel ? *forced_hasher_ : scheme.hasher()) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    LevelSink* const sink = request.sink;
    RunBatches batches(source, request);
    RangeJoiner joiner(sink);
    Turns turns;
    const auto hash = [&, digests = std::vector<Digest>()](
                          const BatchRoom& room, const Batch& batch, StageClock& clock) mutable {
      // Hashing the leaves first gives the earlier batches time to be counted.
      const std::span<Digest> leaves = leaves_of(room, batch, digests);
      clock.finished(Stage::map);
      CompactRange range(scheme(), tree.end() + batches.records_before(batch), &hasher_);
      if (sink != nullptr && !sink->needs_leaves_in_order()) {
        offer_level(sink, {0, range.begin()}, leaves);
      } else if (sink != nullptr && sink->wants(0)) {
        turns.wait_for(batches.batches_before(batch));
        sink->on_level({0, range.begin()}, leaves);
        turns.end_turn();
      }
      clock.finished(std::nullopt);
      if (request.stops_at_leaves) return;
      range.append_all(0, leaves, sink);
      joiner.add(std::move(range));
      clock.finished(Stage::reduce);
    };
    const StageTimes times =
        for_each_batch(source, batches, tuning_, &hasher_, hash, [&] { turns.cancel(); });
    joiner.append_to(tree);
    return {std::move(tree), batches.reason(), {.device = name_, .cpu_stages = times}};
  }

  std::span<Digest> leaves_of(const BatchRoom& room, const Batch& batch,
                              std::vector<Digest>& digests) const {
    const std::size_t count = batch.records.size();
    if (digests.size() <= count) digests.resize(count + 1);
    if (batch.content == Content::leaves) {
      std::memcpy(digests.data(), room.buffer.data(), count * sizeof(Digest));
    } else {
      hasher_.hash_leaves(room.buffer.data(), batch.records, digests.data());
    }
    if (!batch.last_leaf) return {digests.data(), count};
    digests[count] = batch.last_leaf();
    return {digests.data(), count + 1};
  }

  Tuning tuning_;
  std::string name_;
  std::unique_ptr<Hasher> forced_hasher_;
  const Hasher& hasher_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Scheme& scheme, const Tuning& tuning,
                                        std::optional<std::string_view> kernel) {
  return std::make_unique<CpuEngine>(scheme, tuning, kernel);
}

std::uint64_t count_records(BatchSource& source, const Tuning& tuning) {
  const RunRequest everything;
  RunBatches batches(source, everything);
  // The line that runs past a batch may hold a NUL, or a CR to count.
  const auto read_to_end = [](const BatchRoom&, const Batch& batch, StageClock&) {
    if (batch.last_leaf) batch.last_leaf();
  };
  for_each_batch(source, batches, tuning, nullptr, read_to_end, [] {});
  source.throw_failure();
  return source.tally().records;
}

}  // namespace vkmr
