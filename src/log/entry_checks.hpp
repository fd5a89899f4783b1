#pragma once

#include <map>

#include "log/log_source.hpp"
#include "log/tiled_log.hpp"
#include "store/checked_tiles.hpp"
#include "tree/compact_range.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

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

  /// The first leaves that have all passed. A later audit can go on from there. Safe from any
  /// thread.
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
