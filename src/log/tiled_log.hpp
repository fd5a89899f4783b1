#pragma once

#include <atomic>

#include "formats/checkpoint.hpp"
#include "log/entry_bundle.hpp"
#include "store/checked_tiles.hpp"

namespace vkmr {

/// A log that is served as tiles, as of one checkpoint: c2sp.org/tlog-tiles, c2sp.org/static-ct-api
/// or Go's checksum database. Safe from several threads. Errors name the log's file. A wrong one
/// throws MismatchError, and one that cannot be read InputError.
class TiledLog final : public TileSource {
 public:
  /// Reads only the checkpoint that the log serves. `chosen`, if given, takes its place.
  TiledLog(const std::string& place, std::optional<Checkpoint> chosen,
           const HttpPolicy& policy = {});

  /// The log's folder or URL without any password, for messages.
  [[nodiscard]] const std::string& place() const { return place_; }
  /// The caller must check the signatures of this checkpoint.
  [[nodiscard]] const Checkpoint& checkpoint() const { return checkpoint_; }

  /// Checks the right edge against the checkpoint's root. This object must outlive the result.
  [[nodiscard]] std::unique_ptr<CheckedTiles> checked_tiles(std::size_t cached_tiles) const;

  /// Reads the entries of a tile of leaves. The bundle may then have more than the tile.
  void read_entries(std::uint64_t tile, EntryBundle& bundle) const;

  void read(TileId tile, std::span<Digest> nodes) const override;
  /// Looks below the tile, to name the hash that is wrong.
  [[noreturn]] void refuse(std::optional<TileId> tile) const override;
  /// Throws for an entry whose hash is not the leaf in its tile, once that tile has been checked.
  [[noreturn]] void refuse_entry(std::uint64_t index) const;

  /// Makes reads that wait for a server, now or later, throw Cancelled.
  void cancel() const { files_->cancel(); }

 private:
  struct TileFile {
    std::string path;
    std::size_t width;
  };

  void read_checkpoint();
  void refuse_serverless_layout() const;
  void read_entries_within(std::size_t limit, std::uint64_t tile, EntryBundle& bundle) const;
  void read_file(const std::string& path, std::size_t limit, FileBuffer& into) const;
  /// Takes a wider tile if the partial one has gone.
  TileFile read_tile_file(const std::string& folder, TileId tile, std::size_t limit,
                          FileBuffer& into) const;
  [[nodiscard]] std::string folder_of_level(unsigned level) const;
  [[nodiscard]] std::string path_in(const std::string& folder, TileId tile) const;
  [[nodiscard]] std::string name_of_file(std::string_view path) const;
  /// The path of the file from which a node of a kept level is hashed.
  [[nodiscard]] std::string path_below(NodeId node) const;
  /// The first of the tile's nodes that differs from what the files below it give.
  [[nodiscard]] std::optional<NodeId> first_odd_node(TileId tile) const;

  std::string place_;
  std::unique_ptr<LogFiles> files_;
  Checkpoint checkpoint_;
  std::uint64_t served_size_ = 0;
  /// The format is a guess until some entries have been found.
  mutable std::atomic<EntryFormat> format_ = EntryFormat::tlog_tiles;
  mutable std::atomic<bool> knows_format_ = false;
  /// Held while a bundle of unusual size is read.
  mutable Mutex large_bundle_mutex_;
};

}  // namespace vkmr
