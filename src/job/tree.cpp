#include "job/tree.hpp"

#include "dataset/named_input.hpp"
#include "formats/openzeppelin_dump.hpp"
#include "input/sniff.hpp"
#include "log/tiled_log.hpp"

namespace vkmr {
namespace {

class CapturedTree final : public Tree {
 public:
  CapturedTree(SavedState state, Capture& capture) : Tree(std::move(state)), capture_(capture) {}

  [[nodiscard]] NodeFinder nodes() const override { return capture_.nodes(); }

 private:
  Capture& capture_;
};

class TreeInMemory final : public Tree {
 public:
  TreeInMemory(SavedState state, std::shared_ptr<const HeldTree> held)
      : Tree(std::move(state)), held_(std::move(held)) {}

  [[nodiscard]] std::uint64_t size() const override { return held_->size(); }
  [[nodiscard]] const HeldTree* held() const override { return held_.get(); }

  [[nodiscard]] PathFinder paths() const override {
    return [this, proof = InclusionProof()](std::uint64_t row) mutable -> const InclusionProof& {
      held_->prove(row, proof);
      return proof;
    };
  }

  void read_leaves(unsigned /*threads*/, const LeafTaker& take) const override {
    for (std::uint64_t row = 0; row < size(); ++row)
      take(row, held_->nodes().subspan(held_->slot_of(row), 1));
  }

 private:
  std::shared_ptr<const HeldTree> held_;
};

class TreeInTiles : public Tree {
 public:
  /// The subclass keeps the tiles.
  TreeInTiles(SavedState state, const CheckedTiles& tiles)
      : Tree(std::move(state)), tiles_(tiles) {}

  [[nodiscard]] NodeFinder nodes() const override { return tiles_.nodes(); }

  void read_leaves(unsigned threads, const LeafTaker& take) const override {
    tiles_.for_all_leaves(size(), threads, take);
  }

  void rewind(std::uint64_t earlier, bool needs_mutated) override {
    if (earlier >= size()) return Tree::rewind(earlier, needs_mutated);
    if (!needs_mutated || !state().range.mutated()) return set_range(tiles_.range_at(earlier));
    // Only the leaves can tell whether the equal siblings were there already.
    CompactRange range(state().range.scheme());
    tiles_.for_all_leaves(earlier, 1, [&](std::uint64_t /*first*/, std::span<const Digest> leaves) {
      std::vector<Digest> copy(leaves.begin(), leaves.end());
      range.append_all(0, copy);
    });
    set_range(range);
  }

 private:
  const CheckedTiles& tiles_;
};

class TreeInFile final : public TreeInTiles {
 public:
  explicit TreeInFile(std::unique_ptr<SavedTree> file)
      : TreeInTiles(file->state(), file->tiles()), file_(std::move(file)) {}

  void search_leaves(unsigned threads, const LeafTaker& take) const override {
    file_->scan_leaves(size(), threads, take);
  }
  [[nodiscard]] const SavedTree* saved() const override { return file_.get(); }

 private:
  std::unique_ptr<SavedTree> file_;
};

class TreeInLog final : public TreeInTiles {
 public:
  TreeInLog(std::unique_ptr<TiledLog> log, std::unique_ptr<CheckedTiles> tiles)
      : TreeInTiles({tiles->range(), {.scheme = &rfc6962_scheme()}, /*knows_options=*/false},
                    *tiles),
        log_(std::move(log)),
        own_tiles_(std::move(tiles)) {}

  [[nodiscard]] const Checkpoint* checkpoint() const override { return &log_->checkpoint(); }

 private:
  std::unique_ptr<TiledLog> log_;
  std::unique_ptr<CheckedTiles> own_tiles_;
};

std::unique_ptr<Tree> read_dump(ByteStream& stream, const RowLedgerMaker& make_ledger) {
  Dump dump(stream);
  const std::string& types = dump.types();
  RowLedger* const rows = make_ledger && !types.empty() ? make_ledger(types) : nullptr;
  auto held = std::make_shared<HeldTree>(dump.checked_tree([&](const Row& row) {
    if (rows != nullptr) rows->add(row, 0);
  }));
  SavedState state = SavedState::empty({.scheme = &openzeppelin_scheme(),
                                        .encoding = types.empty() ? Encoding::hash : Encoding::text,
                                        .types = types});
  state.range.append(0, held->root());
  return held_tree(std::move(state), std::move(held));
}

}  // namespace

NodeFinder Tree::nodes() const { throw InputError("a sorted tree has no consistency proofs"); }

void Tree::read_leaves(unsigned /*threads*/, const LeafTaker& /*take*/) const {
  throw std::logic_error("this tree has not kept its leaves");
}

void Tree::rewind(std::uint64_t earlier, bool /*needs_mutated*/) {
  if (earlier > size())
    throw InputError("size {} is past the end: the tree has {}", earlier,
                     counted(size(), "record"));
  if (earlier < size()) throw InputError("a dump has no earlier sizes");
}

std::unique_ptr<Tree> captured_tree(SavedState state, Capture& capture) {
  return std::make_unique<CapturedTree>(std::move(state), capture);
}

std::unique_ptr<Tree> held_tree(SavedState state, std::shared_ptr<const HeldTree> held) {
  return std::make_unique<TreeInMemory>(std::move(state), std::move(held));
}

std::unique_ptr<Tree> open_tree(IdentifiedFile& file, const RowLedgerMaker& make_ledger) {
  if (file.kind() == FileKind::saved_tree)
    return std::make_unique<TreeInFile>(file.take_saved_tree());
  ByteInput input = file.take_input();
  std::unique_ptr<Tree> tree;
  reading(file.name(), [&] {
    if (file.kind() == FileKind::state)
      throw InputError("it is a state, which has no leaves; --save-tree keeps them");
    read_as_text(input);
    // Any JSON object is tried, so that the message can say what keeps it from being a dump.
    if (!trimmed(input.stream().look_ahead(kHeadSize)).starts_with('{'))
      throw InputError("not a saved tree, nor a dump of OpenZeppelin's");
    input.read_unchanged([&] { tree = read_dump(input.stream(), make_ledger); });
  });
  return tree;
}

std::unique_ptr<Tree> open_log(const std::string& place, std::optional<Checkpoint> chosen,
                               const SignatureChecks& signatures) {
  auto log = std::make_unique<TiledLog>(place, std::move(chosen), signatures.http());
  at_place(log->place(), [&] { signatures.check(log->checkpoint()); });
  auto tiles = log->checked_tiles(CheckedTiles::kTilesForProofs);
  return std::make_unique<TreeInLog>(std::move(log), std::move(tiles));
}

}  // namespace vkmr
