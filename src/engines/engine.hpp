#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "engines/report.hpp"
#include "input/batch_source.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

struct RunRequest {
  /// May be null.
  LevelSink* sink = nullptr;
  /// Shows the sink the leaves and builds nothing on them. The result is then an empty range that
  /// begins after the last leaf.
  bool stops_at_leaves = false;
  /// Asked before each batch, from several threads. May be empty.
  std::function<bool()> should_stop;
  /// For a run beside others, which have the remaining processors.
  bool runs_beside_others = false;
  /// If set, the run starts no more threads than this, whatever its engine would.
  std::optional<unsigned> most_threads;

  [[nodiscard]] bool asks_to_stop() const { return should_stop && should_stop(); }

  /// How many threads would get a batch, of `wanted` or else of about one for each processor.
  [[nodiscard]] unsigned useful_threads(const BatchSource& source, std::size_t batch_size,
                                        std::optional<unsigned> wanted) const;
};

enum class StopReason { end_of_source, asked };

struct RunResult {
  CompactRange tree;
  StopReason reason = StopReason::end_of_source;
  RunReport report;
};

/// Builds trees of one scheme. Several threads may run it at once, each on its own source.
class Engine {
 public:
  explicit Engine(const Scheme& scheme) : scheme_(scheme) {}
  virtual ~Engine() = default;

  [[nodiscard]] const Scheme& scheme() const { return scheme_; }

  /// Returns `tree` with all the records that were taken from `source`. Throws InputError for a
  /// tree of another scheme.
  RunResult run(BatchSource& source, const CompactRange& tree, const RunRequest& request = {});

  [[nodiscard]] Digest root(const CompactRange& tree) const;

 protected:
  /// It need not look for a failure of the source, nor return any particular range if the request
  /// stops at the leaves.
  virtual RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) = 0;
  [[nodiscard]] virtual Digest fold(const CompactRange& tree) const { return tree.root(); }

 private:
  void check_scheme(const CompactRange& tree) const;

  const Scheme& scheme_;
};

/// The batches of one run. Safe from several threads.
class RunBatches {
 public:
  RunBatches(BatchSource& source, const RunRequest& request)
      : source_(source),
        request_(request),
        first_sequence_(source.next_sequence()),
        earlier_records_(source.tally().records) {}

  /// Nothing at the end of the source, or if the request asks to stop.
  std::optional<Batch> next(BatchRoom& room);
  [[nodiscard]] const RunRequest& request() const { return request_; }

  [[nodiscard]] StopReason reason() const {
    return source_ended_ ? StopReason::end_of_source : StopReason::asked;
  }

  /// How many batches of this run come before that one.
  [[nodiscard]] std::uint64_t batches_before(const Batch& batch) const {
    return batch.ticket.sequence() - first_sequence_;
  }
  /// The same for records. Waits until the earlier batches are counted.
  [[nodiscard]] std::uint64_t records_before(const Batch& batch) const {
    return batch.ticket.before().records - earlier_records_;
  }

 private:
  BatchSource& source_;
  const RunRequest& request_;
  std::uint64_t first_sequence_;
  std::uint64_t earlier_records_;
  std::atomic<bool> source_ended_ = false;
};

}  // namespace vkmr
