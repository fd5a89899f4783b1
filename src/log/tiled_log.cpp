#include "log/tiled_log.hpp"

#include "base/text.hpp"
#include "log/keys.hpp"
#include "schemes/table.hpp"

namespace vkmr {
namespace {

std::string folder_of_entries(EntryFormat format) {
  if (format == EntryFormat::tlog_tiles) return "tile/entries";
  return format == EntryFormat::static_ct ? "tile/data" : "tile/8/data";
}

/// Tile 1234067 is x001/x234/067.
std::string tile_path(const std::string& folder, std::uint64_t index, std::size_t width) {
  std::string path = formatted("{:03}", index % 1000);
  while ((index /= 1000) > 0) path = formatted("x{:03}/{}", index % 1000, path);
  return width < kTileWidth ? formatted("{}/{}.p/{}", folder, path, width)
                            : formatted("{}/{}", folder, path);
}

}  // namespace

TiledLog::TiledLog(const std::string& place, std::optional<Checkpoint> chosen,
                   const HttpPolicy& policy)
    : place_(without_password(place)),
      files_(at_place(place_, [&] { return open_log_files(place, policy); })) {
  read_checkpoint();
  served_size_ = checkpoint_.size;
  if (chosen) checkpoint_ = std::move(*chosen);
  if (checkpoint_.size > kMaxLeaves) {
    throw InputError("{}: no tree has {} records", printable(place_), checkpoint_.size);
  }
}

void TiledLog::read_checkpoint() {
  FileBuffer file;
  std::string path = "checkpoint";
  try {
    read_file(path, kMaxCheckpointSize, file);
  } catch (const MissingFileError& missing) {
    path = "latest";
    try {
      read_file(path, kMaxCheckpointSize, file);
    } catch (const MissingFileError&) {
      throw InputError("{}, so there is no log to read", missing.what());
    }
    format_ = EntryFormat::go_checksums;
    knows_format_ = true;
  }
  checkpoint_ = at_place(name_of_file(path), [&] {
    return parse_checkpoint_of_log(text_of(file.bytes()), is_url(place_));
  });
  const auto& lines = checkpoint_.signatures;
  if (!knows_format_ && std::any_of(lines.begin(), lines.end(), has_rfc6962_form))
    format_ = EntryFormat::static_ct;
}

std::unique_ptr<CheckedTiles> TiledLog::checked_tiles(std::size_t cached_tiles) const {
  try {
    return std::make_unique<CheckedTiles>(*this, rfc6962_scheme(), checkpoint_.size,
                                          checkpoint_.root, cached_tiles);
  } catch (const MissingFileError&) {
    refuse_serverless_layout();
    throw;
  }
}

void TiledLog::refuse_serverless_layout() const {
  const std::string width = served_size_ < kTileWidth ? formatted(".{:02x}", served_size_) : "";
  for (const std::string& path :
       {formatted("tile/00/0000/00/00{}", width), std::string("seq/00/00/00/00/00")}) {
    try {
      FileBuffer file;
      files_->read(path, largest_bundle(EntryFormat::tlog_tiles), file);
    } catch (const InputError&) {
      continue;
    }
    throw InputError(
        "{}: this log has the older layout of serverless-log, and vkmr reads only tlog-tiles, "
        "static CT and Go's",
        printable(place_));
  }
}

std::string TiledLog::name_of_file(std::string_view path) const {
  return formatted("{}{}{}", place_, place_.ends_with('/') ? "" : "/", path);
}

std::string TiledLog::folder_of_level(unsigned level) const {
  return formatted("tile/{}{}", format_ == EntryFormat::go_checksums ? "8/" : "",
                   level / kTileHeight);
}

std::string TiledLog::path_in(const std::string& folder, TileId tile) const {
  return tile_path(folder, tile.index, tile.width_at(checkpoint_.size));
}

std::string TiledLog::path_below(NodeId node) const {
  if (node.level == 0) return path_in(folder_of_entries(format_), TileId::below(node));
  return path_in(folder_of_level(node.level - kTileHeight), {node.level - kTileHeight, node.index});
}

void TiledLog::read_file(const std::string& path, std::size_t limit, FileBuffer& into) const {
  at_place(name_of_file(path), [&] { files_->read(path, limit, into); });
}

TiledLog::TileFile TiledLog::read_tile_file(const std::string& folder, TileId tile,
                                            std::size_t limit, FileBuffer& into) const {
  TileFile wanted{path_in(folder, tile), tile.width_at(checkpoint_.size)};
  try {
    read_file(wanted.path, limit, into);
    return wanted;
  } catch (const MissingFileError&) {
    const std::size_t served = served_size_ > checkpoint_.size ? tile.width_at(served_size_) : 0;
    for (const std::size_t width : {served < kTileWidth ? served : 0, kTileWidth}) {
      try {
        TileFile wider{tile_path(folder, tile.index, width), width};
        if (width <= wanted.width) continue;
        read_file(wider.path, limit, into);
        return wider;
      } catch (const MissingFileError&) {
        // The wanted tile is the one to name.
      }
    }
    throw;
  }
}

void TiledLog::read(TileId tile, std::span<Digest> nodes) const {
  constexpr std::size_t kLimit = 2 * kTileWidth * sizeof(Digest);
  FileBuffer file;
  const auto [path, width] = read_tile_file(folder_of_level(tile.level), tile, kLimit, file);
  const std::size_t size = width * sizeof(Digest);
  if (file.bytes().size() != size) {
    at_place(name_of_file(path), [&] {
      if (is_gzipped(file.bytes())) inflate_whole(FileBuffer(file).bytes(), kLimit, file);
      if (file.bytes().size() != size)
        throw InputError("it has {}, and should have {}", counted(file.bytes().size(), "byte"),
                         size);
    });
  }
  std::copy_n(file.bytes().data(), nodes.size_bytes(), room_of_digests(nodes).data());
}

void TiledLog::read_entries(std::uint64_t tile, EntryBundle& bundle) const {
  // Real bundles have well under this. Larger ones take turns, so that a log cannot make every
  // thread fill a buffer of the largest size before it is refused.
  constexpr std::size_t kUsualLimit = 2 * kMiB;
  try {
    return read_entries_within(kUsualLimit, tile, bundle);
  } catch (const LargeFileError&) {
    bundle = {};
  }
  const MutexLock lock(large_bundle_mutex_);
  EntryBundle large;
  read_entries_within(SIZE_MAX, tile, large);
  bundle = std::move(large);
}

void TiledLog::read_entries_within(std::size_t limit, std::uint64_t tile,
                                   EntryBundle& bundle) const {
  const bool is_known = knows_format_;
  EntryFormat format = format_;
  const auto fetch = [&] {
    return read_tile_file(folder_of_entries(format), {0, tile},
                          std::min(limit, largest_bundle(format)), bundle.file());
  };
  TileFile found;
  try {
    found = fetch();
  } catch (const MissingFileError& missing) {
    if (is_known) throw;
    format = format == EntryFormat::static_ct ? EntryFormat::tlog_tiles : EntryFormat::static_ct;
    try {
      found = fetch();
    } catch (const MissingFileError&) {
      throw MissingFileError("{}", missing.what());
    }
  }
  format_ = format;
  knows_format_ = true;
  at_place(name_of_file(found.path), [&] {
    bundle.parse(format, found.width, tile * kTileWidth, std::min(limit, largest_bundle(format)));
  });
}

std::optional<NodeId> TiledLog::first_odd_node(TileId tile) const {
  const Hasher& hasher = rfc6962_scheme().hasher();
  std::vector<Digest> nodes(tile.width_at(checkpoint_.size));
  read(tile, nodes);
  std::vector<Digest> below(kTileWidth);
  EntryBundle bundle;
  if (tile.level == 0) {
    read_entries(tile.index, bundle);
    hasher.hash_leaves(bundle.data(), bundle.records(), below.data());
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node{tile.level, tile.index * kTileWidth + i};
    if (tile.level > 0) {
      read({tile.level - kTileHeight, node.index}, below);
      for (std::size_t width = kTileWidth; width > 1; width /= 2)
        hasher.hash_pairs(std::span(below).first(width), below.data());
    }
    if (nodes[i] != below[tile.level > 0 ? 0 : i]) return node;
  }
  return std::nullopt;
}

void TiledLog::refuse(std::optional<TileId> tile) const {
  std::vector<TileId> suspects;
  for (unsigned level = 0; !tile && level < kKeptLevels.size(); level += kTileHeight) {
    const TileId last{level, (checkpoint_.size >> level) / kTileWidth};
    if (last.width_at(checkpoint_.size) > 0) suspects.push_back(last);
  }
  if (tile) suspects.push_back(*tile);
  const auto name_of_tile = [&](TileId id) {
    return printable(name_of_file(path_in(folder_of_level(id.level), id)));
  };
  try {
    for (const TileId suspect : suspects) {
      const std::optional<NodeId> node = first_odd_node(suspect);
      if (!node) continue;
      throw MismatchError("{}: wrong tile: its hash at index {} is not that of {}{}",
                          name_of_tile(suspect), node->index,
                          node->level == 0 ? "the entry in " : "", path_below(*node));
    }
  } catch (const InputError&) {
    // The tile is wrong whatever lies below it.
  }
  if (!tile) {
    throw MismatchError("{}: wrong root: the last tiles do not lead to that of the checkpoint",
                        printable(place_));
  }
  const NodeId top = tile->top();
  throw MismatchError(
      "{}: wrong tile: the hashes for indexes {} to {} do not lead to the checkpoint's root",
      name_of_tile(*tile), top.index << top.level, ((top.index + 1) << top.level) - 1);
}

void TiledLog::refuse_entry(std::uint64_t index) const {
  throw MismatchError("{}: wrong entry: that at index {} is not the one in the checkpoint's tree",
                      printable(name_of_file(path_below({0, index}))), index);
}

}  // namespace vkmr
