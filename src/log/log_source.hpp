#pragma once

#include <map>

#include "input/batch_source.hpp"
#include "log/entry_bundle.hpp"
#include "log/tiled_log.hpp"
#include "store/checked_tiles.hpp"
#include "tree/compact_range.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

/// The leaves of a log's entries, each held to the log's own tile of leaves. The reading threads
/// hash the entries, since a bundle's size is not known until it is read.
class LogSource final : public BatchSource {
 public:
  /// From entry `first` to the checkpoint's size. Both references must outlive this.
  LogSource(const TiledLog& log, const CheckedTiles& tiles, std::uint64_t first)
      : BatchSource(Content::leaves), log_(log), tiles_(tiles), first_(first), next_(first) {}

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

  const TiledLog& log_;
  const CheckedTiles& tiles_;
  std::uint64_t first_;
  std::atomic<std::uint64_t> next_;
  std::atomic<std::uint64_t> first_failed_ = kMaxLeaves;

  Mutex mutex_;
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
  /// Reads the right edge, and throws MismatchError unless the log extends `start`, which is an
  /// rfc6962 tree from leaf 0. `log` must outlive this.
  EntryChecks(const TiledLog& log, const CompactRange& start);

  /// Throws MismatchError unless the log began with a tree of that size and root. `whose` is "the
  /// state" or the like.
  void check_extends(std::uint64_t size, const Digest& root, std::string_view whose) const;

  BatchSource& source() { return source_; }

  /// The first leaves that have passed. A later audit can go on from there. Safe from any thread.
  [[nodiscard]] CompactRange passed() const;

 private:
  void on_level(NodeId first, std::span<const Digest> tops) override;

  const TiledLog& log_;
  CompactRange start_;
  std::unique_ptr<CheckedTiles> tiles_;
  LogSource source_;

  mutable Mutex mutex_;
  /// This has only whole tiles, so at first it may be shorter than `start_`.
  CompactRange passed_ VKMR_GUARDED_BY(mutex_);
  /// The tops of tiles that have passed before their turn.
  std::map<std::uint64_t, Digest> early_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
