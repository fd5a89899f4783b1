#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "input/batch.hpp"
#include "input/claim_lock.hpp"

namespace vkmr {

/// How far the reading of an input has come, in bytes.
struct ReadProgress {
  std::uint64_t done = 0;
  std::optional<std::uint64_t> total;
  /// If this is set, `done` and `total` count records and not bytes.
  bool is_in_records = false;
};

/// A record for the reference engine: its bytes, or its leaf if the source had to hash it.
struct PlainRecord {
  Bytes bytes;
  std::optional<Digest> leaf;
  /// The text of a typed row.
  std::string_view row;
};

struct Row;

/// Records for engines. One engine can stop between two batches, and another go on from there.
///
/// This class keeps the order and deals with failures. A new kind of source supplies the six
/// functions that are pure here; RecordSource is a short example.
class BatchSource {
 public:
  explicit BatchSource(Content content, Framing framing = {})
      : content_(content), framing_(framing) {}
  BatchSource(const BatchSource&) = delete;
  BatchSource& operator=(const BatchSource&) = delete;
  virtual ~BatchSource() = default;

  /// Returns the next batch, or nothing at the end. Several threads may call it at once. Bad input
  /// gives an empty batch and ends the source, and throw_failure() then reports it.
  std::optional<Batch> next(BatchRoom& room);

  /// Returns the next record, valid until the next call, or nothing at the end. It shares no line
  /// splitting with next(). Only one thread may call it, and only while no batch is out.
  virtual std::optional<PlainRecord> next_record(const Hasher& hasher) = 0;

  /// Passes over up to `count` records without hashing them, and returns how many there were.
  /// It throws for a bad record. Only one thread may call it, and only while no batch is out.
  virtual std::uint64_t skip_records(std::uint64_t count) = 0;

  /// Returns a second source of the remaining records, which another thread reads at the same
  /// time. This source must outlive it.
  virtual std::unique_ptr<BatchSource> twin() = 0;

  /// Returns a function that rewinds to this place, even after cancel(). It is empty for a pipe.
  std::function<void()> bookmark();

  /// Reports the places that jump_to() accepts. Only the lines of a file have such places.
  void on_milestones(OnMilestone notify) { order_.on_milestones(std::move(notify)); }
  /// Passes over the records up to a milestone from an earlier reading of the same input, without
  /// reading them, if it lies ahead. One thread calls it, while no batch is out.
  void jump_to(const Milestone& milestone) {
    if (milestone.before.records > tally().records && jump_claims(milestone.offset))
      order_.reset(milestone.before);
  }

  /// A source of typed rows calls `notify` for each row in order, perhaps before its batch is out.
  virtual void on_rows(const std::function<void(const Row&)>& /*notify*/) {}
  /// Gives the first typed row's `index`, before any reading.
  virtual void number_rows_from(std::uint64_t /*index*/) {}

  /// Makes all further reading throw Cancelled, even a read that waits. Any thread may call it.
  void cancel();
  /// Throws the error of the earliest batch that failed, if any.
  void throw_failure() const { order_.throw_failure(); }

  [[nodiscard]] Content content() const { return content_; }
  /// Whether threads read at several places at once, and not in turn.
  [[nodiscard]] virtual bool has_random_access() const = 0;
  /// The bytes of input that no batch has yet, if that is known. With random access it is known,
  /// and safe to ask from any thread.
  [[nodiscard]] virtual std::optional<std::uint64_t> remaining() const = 0;

  /// The size of the last chunk if it is shorter than the others, or else 0. Ask only at the end.
  [[nodiscard]] virtual std::uint64_t short_chunk_size() const { return 0; }

  // Any thread may call the following functions.

  [[nodiscard]] virtual ReadProgress progress() const { return {finished_bytes()}; }
  [[nodiscard]] Tally tally() const { return order_.total(); }
  [[nodiscard]] std::uint64_t next_sequence() const { return order_.next_sequence(); }
  /// The input of the batches that engines have finished with.
  [[nodiscard]] std::uint64_t finished_bytes() const { return order_.finished_bytes(); }
  /// The time spent in claim().
  [[nodiscard]] double claiming_seconds() const { return claiming_seconds_; }

  /// Adds lines or records that are in no batch, so that later ones get their true numbers.
  void count_outside_batches(const Tally& found) { order_.add(found); }

 protected:
  /// Puts the records in the room, and sets the batch's bytes, records, last_leaf, tally and
  /// ticket.input_size. Several run at once. A LineError counts from the batch's first line.
  using Filler = std::function<void(Batch&)>;

  /// Sets the next records aside, or returns nothing at the end. One thread calls it at a time.
  virtual Filler claim(BatchRoom& room) = 0;
  /// Whether the last claim() found all its input ready, so that the next will be short too.
  [[nodiscard]] virtual bool claimed_quickly() const { return has_random_access(); }
  /// Returns a function that takes claim() back to where it is now, if that is possible.
  virtual std::function<void()> bookmark_claims() { return nullptr; }
  /// Makes claim() go on from that offset, and returns whether it could.
  virtual bool jump_claims(std::uint64_t /*offset*/) { return false; }
  /// Makes a claim() that waits for input, now or later, throw Cancelled. Any thread may call it.
  virtual void interrupt() {}

  /// Work on one long record should check this flag often, and throw Cancelled once it is set.
  [[nodiscard]] const std::atomic<bool>& cancelled() const { return cancelled_; }

 private:
  Batch start_batch(Ticket ticket) const;
  Batch fail(Ticket ticket);

  Content content_;
  Framing framing_;
  BatchOrder order_;
  ClaimLock claiming_;
  std::atomic<double> claiming_seconds_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace vkmr
