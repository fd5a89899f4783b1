#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "formats/expected_files.hpp"
#include "formats/state.hpp"
#include "formats/tree_layout.hpp"
#include "input/bytes/byte_stream.hpp"
#include "store/checked_tiles.hpp"

namespace vkmr {

/// A saved tree, open for reading, as it was when it was opened: a writer only adds to it. Safe
/// from several threads. Damage throws InputError, and errors name the file.
class SavedTree final : public TileSource {
 public:
  /// Checks the head and the right edge. The file may grow later, since its head says how much of
  /// it counts.
  SavedTree(std::string name, os::File file);
  SavedTree(const SavedTree&) = delete;
  SavedTree& operator=(const SavedTree&) = delete;

  /// Opens a regular file.
  static std::unique_ptr<SavedTree> open(const std::string& path);
  /// Reads a pipe, by first copying it to a temporary file.
  static std::unique_ptr<SavedTree> copy_of(const std::string& name, ByteStream& stream);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const TreeHead& head() const { return head_; }
  [[nodiscard]] const CheckedTiles& tiles() const { return tiles_; }
  /// What a run that extends the tree starts from.
  [[nodiscard]] SavedState state() const;

  /// The files of a folder's manifest, or the one file whose chunks the leaves are. Null for any
  /// other tree. All of a manifest is checked first. This object must outlive the result.
  [[nodiscard]] std::unique_ptr<ExpectedFiles> files() const;

  /// Gives the first `count` leaves in order, at the speed of reading: they are not hashed.
  /// Afterwards it throws if an accident has changed any.
  void scan_leaves(std::uint64_t count, unsigned threads, const LeafTaker& take) const;

  /// Writes the tiles, unchecked, to the same places of another file.
  void copy_tiles(const std::function<void(std::uint64_t offset, Bytes)>& write) const;

  void read(TileId tile, std::span<Digest> nodes) const override;
  [[noreturn]] void refuse(std::optional<TileId> tile) const override;

 private:
  [[nodiscard]] TreeHead read_head() const;
  void read_bytes(std::uint64_t offset, MutableBytes into) const;

  std::string name_;
  os::File file_;
  TreeHead head_;
  CheckedTiles tiles_;
};

}  // namespace vkmr
