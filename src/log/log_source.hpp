#pragma once

#include <map>

#include "input/batch_source.hpp"
#include "log/entry_bundle.hpp"
#include "log/tiled_log.hpp"
#include "store/checked_tiles.hpp"
#include "tree/compact_range.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

/// Gets neighbouring entries as they are hashed, and the index of the first.
using EntryTaker = std::function<void(std::uint64_t first, std::span<const Bytes>)>;

/// The leaves of a log's entries, each held to the log's own tile of leaves. The reading threads
/// hash the entries, since a bundle's size is not known until it is read.
class LogSource final : public BatchSource {
 public:
  /// From entry `first` to the checkpoint's size. Both references must outlive this.
  LogSource(const TiledLog& log, const CheckedTiles& tiles, std::uint64_t first)
      : BatchSource(Content::leaves),
        log_(log),
        tiles_(tiles),
        first_(first),
        next_(first),
        next_shown_(first) {}

  /// `take` gets each entry once it has been held to the root: in order, and before an engine gets
  /// its leaf.
  void on_entries(EntryTaker take) { take_entries_ = std::move(take); }

  std::optional<PlainRecord> next_record(const Hasher& hasher) override;
  std::uint64_t skip_records(std::uint64_t count) override;
  std::unique_ptr<BatchSource> twin() override;
  [[nodiscard]] bool has_random_access() const override { return true; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;
  [[nodiscard]] ReadProgress progress() const override;

  /// Where the first batch that failed begins. An engine numbers all later leaves too low.
  [[nodiscard]] std::uint64_t first_failed() const { return first_failed_; }

 private:
  Filler claim(BatchRoom& room) override;
  void interrupt() override { log_.cancel(); }

  void fill(std::uint64_t begin, std::uint64_t end, BatchRoom& room, Batch& batch);
  [[nodiscard]] std::vector<Digest> checked_leaves(std::uint64_t tile, const Hasher& hasher,
                                                   EntryBundle& bundle) const;
  /// The entries from `begin` up to `end`, or to the end of that bundle.
  void show_entries(std::uint64_t begin, std::uint64_t end, const EntryBundle& bundle);

  const TiledLog& log_;
  const CheckedTiles& tiles_;
  std::uint64_t first_;
  std::atomic<std::uint64_t> next_;
  std::atomic<std::uint64_t> first_failed_ = kMaxLeaves;

  EntryTaker take_entries_;

  Mutex mutex_;
  Condition has_moved_on_;
  std::uint64_t next_shown_ VKMR_GUARDED_BY(mutex_);
  std::vector<EntryBundle> spare_bundles_ VKMR_GUARDED_BY(mutex_);

  // For next_record().
  std::optional<std::uint64_t> plain_tile_;
  std::vector<Digest> plain_leaves_;
};

/// Checks a log's entries and tiles against its checkpoint, from where an earlier audit has
/// stopped. An engine must build the tree from source(), with this as its sink. Throws as TiledLog
/// does.
class EntryChecks final : public LevelSink {
 public:
  /// `start` is an rfc6962 tree from leaf 0, which the log is known to extend. `log` and its
  /// `tiles` must outlive this.
  EntryChecks(const TiledLog& log, const CheckedTiles& tiles, const CompactRange& start);

  LogSource& source() { return source_; }

  /// The first leaves that have passed. A later audit can go on from there. Safe from any thread.
  [[nodiscard]] CompactRange passed() const;

 private:
  void on_level(NodeId first, std::span<const Digest> tops) override;

  CompactRange start_;
  const CheckedTiles& tiles_;
  LogSource source_;

  mutable Mutex mutex_;
  /// This has only whole tiles, so at first it may be shorter than `start_`.
  CompactRange passed_ VKMR_GUARDED_BY(mutex_);
  /// The tops of tiles that have passed before their turn.
  std::map<std::uint64_t, Digest> early_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
