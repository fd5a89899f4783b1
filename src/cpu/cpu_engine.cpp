#include "cpu/cpu_engine.hpp"

#include <cstring>
#include <functional>

#include "base/crew.hpp"
#include "base/format.hpp"
#include "base/stopwatch.hpp"
#include "cpu/range_joiner.hpp"
#include "input/batch_buffer.hpp"
#include "input/batch_reader.hpp"
#include "input/lines.hpp"
#include "sha256/schemes.hpp"

namespace vkmr {
namespace {

/// With its leaves, a batch of this size stays in a core's own cache.
constexpr std::size_t kDefaultBatchSize = 256 * kKiB;

std::size_t batch_size_for(const InputFormat& format, const Tuning& tuning) {
  const std::size_t wanted = tuning.batch_size.value_or(kDefaultBatchSize);
  return format.chunk_size ? wanted : std::min(wanted, kMaxListedBytes);
}

/// Splits one thread's time between stages.
class StageClock {
 public:
  /// The time since the last call was spent on this.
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

/// Reads an input on several threads, and finds the records of each batch.
class Readers {
 public:
  /// Must call records_before() for its batch.
  using Handler = std::function<void(const std::uint8_t* buffer, const Batch&, StageClock&)>;

  Readers(Input& input, const Tuning& tuning, const Scheme* scheme)
      : format_(input.format()),
        batch_size_(batch_size_for(format_, tuning)),
        reader_(input, batch_size_, scheme),
        threads_(reader_.useful_threads(tuning.threads)) {}

  /// Each thread has its own copy of `handle`. Returns the mean times of the threads.
  StageTimes run(const Handler& handle, const std::function<void()>& cancel) {
    StageTimes times;
    std::mutex mutex;
    const auto work = [&] {
      const StageTimes own = for_each_batch(handle);
      const std::lock_guard lock(mutex);
      times.add(own, 1.0 / threads_);
    };
    Crew crew([&] {
      reader_.cancel();
      cancel();
    });
    for (unsigned i = 1; i < threads_; ++i) crew.try_start(work);
    crew.finish(work);
    reader_.finish();
    return times;
  }

  std::uint64_t records_before(const Batch& batch) { return reader_.records_before(batch); }

 private:
  StageTimes for_each_batch(const Handler& shared_handle) {
    const Handler handle = shared_handle;  // NOLINT(performance-unnecessary-copy-initialization)
    const BatchBuffer buffer(batch_size_);
    std::vector<Extent> room;
    StageClock clock;
    while (auto batch = reader_.next(buffer.data(), room)) {
      clock.finished(Stage::upload);
      if (content_of(format_) == Content::lines) {
        batch->records =
            split_lines(buffer.data(), batch->bytes, format_.framing(), room, batch->tally);
      }
      reader_.report(*batch);
      clock.finished(Stage::scan);
      reader_.hash_last_record(*batch);
      handle(buffer.data(), *batch, clock);
      reader_.note_hashed(*batch);
    }
    return clock.times();
  }

  const InputFormat& format_;
  std::size_t batch_size_;
  BatchReader reader_;
  unsigned threads_;
};

class CpuEngine : public Engine {
 public:
  CpuEngine(SchemeId scheme, const Tuning& tuning, const sha256::Kernel* kernel)
      : tuning_(tuning),
        kernel_(kernel),
        forced_scheme_(kernel != nullptr ? sha256::make_scheme(scheme, *kernel) : nullptr),
        scheme_(kernel != nullptr ? *forced_scheme_ : sha256::scheme(scheme)) {}

  RunReport run(Input& input, CompactRange& tree, TreeObserver* observer) override {
    Readers readers(input, tuning_, &scheme_);
    RangeJoiner joiner(observer);
    Ledger turns;  // Only to show leaves in order.

    const auto hash = [&, room = std::vector<Digest>()](const std::uint8_t* buffer,
                                                        const Batch& batch,
                                                        StageClock& clock) mutable {
      // Leaves need no index, so by the time that one is asked for it is rarely waited for.
      const std::span<Digest> leaves = leaves_of(buffer, batch, input.format(), room);
      clock.finished(Stage::map);
      CompactRange range(scheme_, tree.end() + readers.records_before(batch));
      if (observer != nullptr && observer->wants_leaves()) {
        turns.before(batch.sequence);
        observer->on_leaves(range.begin(), leaves);
        turns.enter(batch.sequence, {});
      }
      clock.finished(std::nullopt);
      range.append_all(0, leaves, observer);
      joiner.add(std::move(range));
      clock.finished(Stage::reduce);
    };
    const StageTimes times = readers.run(hash, [&] { turns.cancel(); });
    joiner.append_to(tree);
    return {.device = kernel_ != nullptr ? formatted("cpu:{}", kernel_->name) : "cpu",
            .cpu_stages = times};
  }

 private:
  std::span<Digest> leaves_of(const std::uint8_t* buffer, const Batch& batch,
                              const InputFormat& format, std::vector<Digest>& room) const {
    const std::size_t count = batch.records.size();
    if (room.size() <= count) room.resize(count + 1);
    if (content_of(format) == Content::leaves) {
      std::memcpy(room.data(), buffer, count * sizeof(Digest));
    } else {
      scheme_.hash_leaves(buffer, batch.records, room.data());
    }
    if (!batch.last_leaf) return {room.data(), count};
    room[count] = *batch.last_leaf;
    return {room.data(), count + 1};
  }

  Tuning tuning_;
  const sha256::Kernel* kernel_;
  std::unique_ptr<Scheme> forced_scheme_;
  const Scheme& scheme_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(SchemeId scheme, const Tuning& tuning,
                                        const sha256::Kernel* kernel) {
  return std::make_unique<CpuEngine>(scheme, tuning, kernel);
}

void count_records(Input& input, const Tuning& tuning) {
  Readers readers(input, tuning, nullptr);
  const auto settle = [&](const std::uint8_t*, const Batch& batch, StageClock&) {
    readers.records_before(batch);
  };
  readers.run(settle, [] {});
}

}  // namespace vkmr
