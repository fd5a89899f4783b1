#pragma once

#include "input/rows/wide_integer.hpp"
#include "spec/row_types.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// A proof in a tree whose nodes hash sorted pairs, with as much as its format states.
struct SortedPairProof {
  /// A row whose cells have names in place of an order.
  struct NamedRow {
    std::string address;
    std::string amount;
    std::optional<std::string> index;
  };

  /// A leaf, a typed row, or both.
  struct Subject {
    std::optional<Digest> leaf;
    std::optional<Cells> row;
    std::optional<NamedRow> named_row;
  };

  /// Null if the proof names no scheme.
  const Scheme* scheme = nullptr;
  std::optional<std::uint64_t> size;
  std::optional<Digest> root;
  /// The types of the rows, as RowTypes::text() writes them, or empty.
  std::string types;
  /// None for a bare path, and several only in a multiproof.
  std::vector<Subject> subjects;
  std::vector<Digest> path;
  /// Only a multiproof has them.
  std::optional<std::vector<bool>> flags;
  /// Only in a file of claims: the address that the claim stands under.
  std::optional<AbiWord> key;
  /// Only for the last claim of a file that states the sum of its amounts.
  std::optional<WideInteger> token_total;
};

/// The root that a multiproof of at least one leaf leads to. Throws MismatchError if its parts do
/// not fit together. A single path is one whose flags are all false.
Digest multiproof_root(const Scheme& scheme, std::span<const Digest> leaves,
                       std::span<const Digest> hashes, const std::vector<bool>& flags);

/// How many steps below the root each leaf stands, for a multiproof whose parts fit together.
/// Throws MismatchError if a tree of `size` leaves cannot have such a proof.
std::vector<unsigned> leaf_depths(const Scheme& scheme, std::uint64_t size, std::size_t leaf_count,
                                  const std::vector<bool>& flags);

}  // namespace vkmr
