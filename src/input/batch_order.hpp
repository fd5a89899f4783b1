#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <utility>

#include "base/mutex.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// What was found in some part of the input. Lines that are not records were blank.
struct Tally {
  std::uint64_t records = 0;
  std::uint64_t lines = 0;
  std::uint64_t dropped_crs = 0;

  Tally& operator+=(const Tally& more) {
    records += more.records;
    lines += more.lines;
    dropped_crs += more.dropped_crs;
    return *this;
  }
  bool operator==(const Tally&) const = default;
};

class BatchOrder;

/// A place between two batches of a file, from which it can be read again.
struct Milestone {
  Tally before;
  /// The next record is the first that begins at or after this byte.
  std::uint64_t offset = 0;
};
using OnMilestone = std::function<void(const Milestone&)>;

/// A batch's place among those of its source. Destroying it says that the batch is finished. If
/// that happens before it was counted, later batches stop waiting for it and throw Cancelled.
class Ticket {
 public:
  Ticket() = default;
  Ticket(Ticket&& other) noexcept { *this = std::move(other); }
  Ticket& operator=(Ticket&& other) noexcept;
  ~Ticket();

  /// Batches are numbered in the order of their records, from 0.
  [[nodiscard]] std::uint64_t sequence() const { return sequence_; }
  /// Returns the tally of all earlier batches. It waits until they are counted.
  [[nodiscard]] Tally before() const;

  /// Only the first call of count() or fail() has an effect.
  void count(const Tally& found) const;
  void fail(std::exception_ptr error) const;

  /// The bytes of input that this batch covers.
  std::uint64_t input_size = 0;
  /// If not 0, the offset of the Milestone that follows this batch.
  std::uint64_t input_end = 0;

 private:
  friend class BatchOrder;
  Ticket(BatchOrder& order, std::uint64_t sequence) : order_(&order), sequence_(sequence) {}

  BatchOrder* order_ = nullptr;
  std::uint64_t sequence_ = 0;
};

/// Gives out tickets, and adds up their counts, which arrive in any order. It must outlive them.
class BatchOrder {
 public:
  Ticket issue();
  [[nodiscard]] std::uint64_t next_sequence() const;

  /// The sum up to the first batch that is not yet counted.
  [[nodiscard]] Tally total() const;
  /// `notify` gets each milestone in order, while this object's lock is held.
  void on_milestones(OnMilestone notify);
  /// Adds lines or records that belong to no batch.
  void add(const Tally& more);
  [[nodiscard]] std::uint64_t finished_bytes() const { return finished_bytes_; }

  [[nodiscard]] bool has_failure() const;
  /// Throws the error of the earliest batch that failed, if any. A LineError gets its true number.
  void throw_failure() const;

  /// Makes Ticket::before() throw Cancelled instead of waiting.
  void cancel();
  /// Goes on from an earlier total, without any failure or cancellation. No ticket may be out.
  void reset(const Tally& total);

 private:
  friend class Ticket;

  struct Entry {
    std::optional<Tally> own;
    /// Valid once all earlier entries are counted.
    Tally before;
    std::uint64_t input_end = 0;
    bool is_finished = false;
  };

  void count(const Ticket& ticket, const Tally& found, std::exception_ptr error);
  void finish(const Ticket& ticket) noexcept;
  Entry& entry(std::uint64_t sequence) VKMR_REQUIRES(mutex_) {
    return entries_[static_cast<std::size_t>(sequence - oldest_)];
  }

  mutable Mutex mutex_;
  Condition advanced_;
  /// There is one entry for each batch from `oldest_` on.
  std::deque<Entry> entries_ VKMR_GUARDED_BY(mutex_);
  std::uint64_t oldest_ VKMR_GUARDED_BY(mutex_) = 0;
  /// The first batch that is not part of the total.
  std::uint64_t unsummed_ VKMR_GUARDED_BY(mutex_) = 0;
  Tally total_ VKMR_GUARDED_BY(mutex_);
  OnMilestone on_milestone_ VKMR_GUARDED_BY(mutex_);
  bool cancelled_ VKMR_GUARDED_BY(mutex_) = false;

  struct Failure {
    std::uint64_t sequence;
    std::exception_ptr error;
    std::optional<std::uint64_t> lines_before;
  };
  std::optional<Failure> failure_ VKMR_GUARDED_BY(mutex_);

  std::atomic<std::uint64_t> finished_bytes_ = 0;
};

}  // namespace vkmr
