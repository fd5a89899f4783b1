#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "job/file_kind.hpp"
#include "job/run/row_ledger.hpp"
#include "job/signatures.hpp"
#include "proof/held_tree.hpp"
#include "proof/prover.hpp"
#include "store/checked_tiles.hpp"

namespace vkmr {

/// A finished tree that gives its leaves and nodes, wherever they are kept: in memory, a saved
/// tree, a dump or a log. Proofs and differences know trees only through this.
class Tree {
 public:
  explicit Tree(SavedState state) : state_(std::move(state)) {}
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  virtual ~Tree() = default;

  /// For a tree that holds all its leaves, the range only has the root.
  [[nodiscard]] const SavedState& state() const { return state_; }
  [[nodiscard]] virtual std::uint64_t size() const { return state_.range.end(); }

  /// For one thread. Throws InputError for a tree that holds all its leaves.
  [[nodiscard]] virtual NodeFinder nodes() const;
  [[nodiscard]] virtual PathFinder paths() const { return paths_through(state_.range, nodes()); }

  /// Gives the leaves in the order of their records, each after it was hashed up to the root.
  virtual void read_leaves(unsigned threads, const LeafTaker& take) const;
  /// The same for a search, whose matches are checked when they are proved.
  virtual void search_leaves(unsigned threads, const LeafTaker& take) const {
    read_leaves(threads, take);
  }

  /// Makes this the tree as it was with that many records. Only with `needs_mutated` does its range
  /// then know whether two siblings are equal.
  virtual void rewind(std::uint64_t earlier, bool needs_mutated);

  // These are null where a tree has none.
  [[nodiscard]] virtual const Checkpoint* checkpoint() const { return nullptr; }
  [[nodiscard]] virtual const SavedTree* saved() const { return nullptr; }
  [[nodiscard]] virtual const HeldTree* held() const { return nullptr; }

 protected:
  void set_range(CompactRange range) { state_.range = std::move(range); }

 private:
  SavedState state_;
};

/// A tree that was built from data. `capture` must outlive the result.
std::unique_ptr<Tree> captured_tree(SavedState state, Capture& capture);
std::unique_ptr<Tree> held_tree(SavedState state, std::shared_ptr<const HeldTree> held);

/// Takes a dump's types, and returns what is to be given its rows, or null.
using RowLedgerMaker = std::function<RowLedger*(const std::string& types)>;

/// A saved tree or a dump. Throws InputError for any other file.
std::unique_ptr<Tree> open_tree(IdentifiedFile& file, const RowLedgerMaker& make_ledger = nullptr);

/// A log in a folder or on a server, as of `chosen` or else of its latest checkpoint.
std::unique_ptr<Tree> open_log(const std::string& place, std::optional<Checkpoint> chosen,
                               const SignatureChecks& signatures);

}  // namespace vkmr
