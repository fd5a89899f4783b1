#include "proof/verifier.hpp"

#include <algorithm>
#include <bit>
#include <variant>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/rows/row_encoder.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {
namespace {

/// The checks for each kind of proof, in one byte order.
class Checks {
 public:
  Checks(const Trusted& trusted, ByteOrder order, std::string_view hex_prefix)
      : trusted_(trusted), order_(order), hex_prefix_(hex_prefix) {}

  Proved operator()(const InclusionClaim& claim) const {
    const Scheme& scheme = *claim.scheme;
    const std::optional<Digest> wanted = trusted_leaf(scheme);
    if (!wanted && !claim.leaf) refuse_missing_leaf();
    const std::uint64_t size = claim.size ? *claim.size : assumed_size(claim);
    check_tree(scheme, size);
    check_shape(claim, size);
    if (wanted && claim.leaf && *wanted != *claim.leaf)
      refuse("leaf", "is for", *claim.leaf, *wanted);

    const unsigned height = tree_height(size);
    const Digest leaf = wanted ? *wanted : *claim.leaf;
    Digest node = leaf;
    std::uint64_t equal_levels = 0;
    bool fits_size = true;
    auto step = claim.path.begin();
    for (unsigned level = 0; level < height; ++level) {
      if (!scheme.odd_node.has_step(claim.index, level, size)) continue;
      const Digest& sibling = *step++;
      if (sibling == node) {
        equal_levels |= std::uint64_t{1} << level;
      } else if (!has_sibling(claim.index, level, size)) {
        fits_size = false;
      }
      node = is_right_child(claim.index, level) ? scheme.node(sibling, node)
                                                : scheme.node(node, sibling);
    }

    check_root("root", node, claim.root, trusted_root());
    if (!fits_size) {
      throw MismatchError("wrong size: the path shows more than {}", counted(size, "record"));
    }
    if (!trusted_.size && scheme.odd_node.may_be_padding(claim.index, height, equal_levels)) {
      throw MismatchError(
          "wrong index: {} repeats the end of a shorter tree with the same root, so it may exist "
          "only as padding",
          claim.index);
    }
    return {.scheme = &scheme,
            .size = claim.size ? claim.size : trusted_.size,
            .indexes = {claim.index},
            .leaves = {leaf}};
  }

  Proved operator()(const ConsistencyProof& proof) const {
    const Scheme& scheme = *proof.scheme;
    require_consistency_proofs(scheme);
    const Digest wanted_old_root = trusted_old_root();
    check_tree(scheme, proof.size);
    if (trusted_.old_size.value_or(proof.old_size) != proof.old_size) {
      throw MismatchError("wrong old size: the proof is from a tree of {}, not {}",
                          counted(proof.old_size, "record"), *trusted_.old_size);
    }
    if (proof.old_size > proof.size) {
      throw MismatchError("wrong index: old size {} is past the end of {}", proof.old_size,
                          counted(proof.size, "record"));
    }
    const auto [old_root, root] =
        proof.old_size == 0 || proof.old_size == proof.size ? trivial_roots(proof) : climb(proof);
    check_root("old root", old_root, proof.old_root, wanted_old_root);
    check_root("root", root, proof.root, trusted_root());
    return {.scheme = &scheme, .size = proof.size, .old_size = proof.old_size};
  }

  Proved operator()(const ConsistencyPath& bare) const {
    const Digest old_root = trusted_old_root();
    if (!trusted_.old_size) {
      throw TrustError(TrustError::Problem::no_old_size,
                       "this kind of proof states no old size, so it needs one");
    }
    return (*this)(ConsistencyProof{bare.scheme, *trusted_.old_size, trusted_size(), old_root,
                                    trusted_root(), bare.path});
  }

  Proved operator()(const PartialTree& tree) const {
    check_tree(*tree.scheme, tree.size);
    const auto [indexes, leaves, root] = evaluate(tree);
    if (leaves.empty()) throw MismatchError("wrong leaf: the proof is for no record at all");
    check_among(leaves, trusted_leaf(*tree.scheme));
    check_root("root", root, tree.root, trusted_root());
    return {.scheme = tree.scheme, .size = tree.size, .indexes = indexes, .leaves = leaves};
  }

  Proved operator()(const SortedPairProof& proof) const {
    const Scheme& scheme = proof.scheme != nullptr ? *proof.scheme : *trusted_.scheme;
    check_tree(scheme, proof.size.value_or(trusted_.size.value_or(0)));
    if (!proof.types.empty() && trusted_.record && trusted_.types.empty()) refuse_missing_types();
    std::vector<Digest> leaves;
    leaves.reserve(proof.subjects.size());
    for (const SortedPairProof::Subject& subject : proof.subjects)
      leaves.push_back(leaf_of(subject, proof.types, scheme));
    const std::optional<Digest> wanted = trusted_leaf(scheme);
    if (leaves.empty() && proof.flags)
      throw MismatchError("wrong leaf: the proof is for no record at all");
    if (leaves.empty() && !wanted) refuse_missing_leaf();
    if (leaves.empty()) leaves.push_back(*wanted);
    check_among(leaves, wanted);

    const std::optional<std::uint64_t> size = proof.size ? proof.size : trusted_.size;
    if (size && !proof.flags) check_sorted_length(scheme, *size, proof.path.size());
    const Digest root = multiproof_root(scheme, leaves, proof.path,
                                        proof.flags.value_or(std::vector<bool>(proof.path.size())));
    check_root("root", root, proof.root, trusted_root());
    return {
        .scheme = &scheme, .size = proof.flags ? std::nullopt : trusted_.size, .leaves = leaves};
  }

 private:
  [[noreturn]] static void refuse_missing_leaf() {
    throw TrustError(TrustError::Problem::no_leaf,
                     "this kind of proof holds no leaf, so it needs a record or a leaf");
  }

  [[noreturn]] static void refuse_missing_types() {
    throw TrustError(TrustError::Problem::no_types,
                     "this proof is about a typed row, so it needs the types");
  }

  void check_among(const std::vector<Digest>& leaves, const std::optional<Digest>& wanted) const {
    if (wanted && std::find(leaves.begin(), leaves.end(), *wanted) == leaves.end()) {
      refuse("leaf", leaves.size() == 1 ? "is for" : "is for others, such as", leaves[0], *wanted);
    }
  }

  [[nodiscard]] Digest leaf_of(const SortedPairProof::Subject& subject,
                               const std::string& stated_types, const Scheme& scheme) const {
    // Any node would pass for a leaf, even the root.
    if (!subject.row && !trusted_.types.empty() && !trusted_.record && !trusted_.leaf) {
      throw MismatchError("wrong leaf: the proof has only a hash, and no row of those types");
    }
    if (!subject.row) return subject.leaf.value();
    const std::string& types = trusted_.types.empty() ? stated_types : trusted_.types;
    if (types.empty()) refuse_missing_types();
    if (!stated_types.empty() && stated_types != types)
      throw MismatchError("wrong types: the proof has {}, not {}", stated_types, types);
    const Digest leaf = at_place("value", [&] {
      return scheme.leaf(
          RowEncoder(RowTypes(types), scheme.row_encoding).encode(*subject.row).record);
    });
    if (subject.leaf && *subject.leaf != leaf)
      refuse("leaf", "has a value whose leaf is", leaf, *subject.leaf);
    return leaf;
  }

  static void check_sorted_length(const Scheme& scheme, std::uint64_t size, std::size_t steps) {
    if (size > 0 && steps <= tree_height(size) &&
        (scheme.shape != Shape::array || steps >= floor_log2(size)))
      return;
    throw MismatchError("wrong length: no path in a tree of {} has {}", counted(size, "record"),
                        counted(steps, "step"));
  }

  struct Roots {
    Digest old_root;
    Digest root;
  };

  [[noreturn]] void refuse(std::string_view what, std::string_view verb, const Digest& found,
                           const Digest& wanted) const {
    const bool reversed = in_order(found, ByteOrder::display) == wanted;
    throw MismatchError("wrong {}: the proof {} {}{}, not {}{}{}", what, verb, hex_prefix_,
                        format_digest(found, order_), hex_prefix_, format_digest(wanted, order_),
                        reversed ? " (the same bytes in reverse order)" : "");
  }

  [[nodiscard]] std::optional<Digest> trusted_leaf(const Scheme& scheme) const {
    if (trusted_.record) return trusted_.leaf_of(*trusted_.record, scheme);
    if (trusted_.leaf) return in_order(*trusted_.leaf, order_);
    return std::nullopt;
  }

  [[nodiscard]] Digest trusted_root() const {
    return trusted_.header ? root_in(*trusted_.header) : in_order(trusted_.root, order_);
  }

  [[nodiscard]] Digest trusted_old_root() const {
    if (trusted_.old_root) return in_order(*trusted_.old_root, order_);
    throw TrustError(TrustError::Problem::no_old_root, "a consistency proof needs an old root");
  }

  [[nodiscard]] std::uint64_t trusted_size() const {
    if (trusted_.size) return *trusted_.size;
    throw TrustError(TrustError::Problem::no_size,
                     "this kind of proof states no size, so it needs one");
  }

  void check_root(std::string_view what, const Digest& reached, const std::optional<Digest>& stated,
                  const Digest& wanted) const {
    if (reached != wanted) refuse(what, "leads to", reached, wanted);
    if (stated && *stated != wanted) refuse(what, "states", *stated, wanted);
  }

  void check_tree(const Scheme& scheme, std::uint64_t size) const {
    if (trusted_.scheme != nullptr && *trusted_.scheme != scheme) {
      throw MismatchError("wrong scheme: the proof is in {}, not {}", scheme.name,
                          trusted_.scheme->name);
    }
    if (trusted_.size && *trusted_.size != size) {
      throw MismatchError("wrong size: the proof is for a tree of {}, not {}",
                          counted(size, "record"), *trusted_.size);
    }
    if (size > kMaxLeaves) throw MismatchError("wrong size: no tree has {} records", size);
  }

  /// For a proof that states no size: that of the largest tree with paths of its length.
  [[nodiscard]] std::uint64_t assumed_size(const InclusionClaim& claim) const {
    if (!claim.scheme->odd_node.is_ambiguous()) return trusted_size();
    const std::size_t height = claim.path.size();
    if (height > tree_height(kMaxLeaves)) {
      throw MismatchError("wrong length: no path has {} hashes", height);
    }
    return trusted_.size.value_or(std::min(std::uint64_t{1} << height, kMaxLeaves));
  }

  static void check_length(const std::vector<Digest>& path, std::size_t needed) {
    if (path.size() != needed) {
      throw MismatchError("wrong length: the path has {}, and its place in the tree needs {}",
                          counted(path.size(), "step"), needed);
    }
  }

  /// The steps of a path from level `lowest` up.
  static std::size_t count_steps(const Scheme& scheme, std::uint64_t index, unsigned lowest,
                                 std::uint64_t size) {
    std::size_t steps = 0;
    for (unsigned level = lowest; level < tree_height(size); ++level) {
      if (scheme.odd_node.has_step(index, level, size)) ++steps;
    }
    return steps;
  }

  static void check_shape(const InclusionClaim& claim, std::uint64_t size) {
    if (claim.index >= size) {
      throw MismatchError("wrong index: {} is past the end of {}{}", claim.index,
                          claim.size ? "" : "at most ", counted(size, "record"));
    }
    check_length(claim.path, count_steps(*claim.scheme, claim.index, 0, size));
  }

  /// Every tree extends the empty one and itself.
  static Roots trivial_roots(const ConsistencyProof& proof) {
    check_length(proof.path, 0);
    const Digest old_root =
        proof.old_size == 0 ? CompactRange(*proof.scheme).root() : proof.old_root;
    return {old_root, proof.old_size == proof.size ? old_root : proof.root};
  }

  /// Climbs from the old tree's last perfect subtree. Left siblings belong to both trees.
  static Roots climb(const ConsistencyProof& proof) {
    const Scheme& scheme = *proof.scheme;
    const std::uint64_t last = proof.old_size - 1;
    const auto lowest = static_cast<unsigned>(std::countr_zero(proof.old_size));
    const bool from_old_root = std::has_single_bit(proof.old_size);
    check_length(proof.path,
                 count_steps(scheme, last, lowest, proof.size) + (from_old_root ? 0 : 1));

    auto step = proof.path.begin();
    const Digest& start = from_old_root ? proof.old_root : *step++;
    Roots roots{start, start};
    for (unsigned level = lowest; level < tree_height(proof.size); ++level) {
      if (!has_sibling(last, level, proof.size)) continue;
      const Digest& sibling = *step++;
      if (is_right_child(last, level)) {
        roots = {scheme.node(sibling, roots.old_root), scheme.node(sibling, roots.root)};
      } else {
        roots.root = scheme.node(roots.root, sibling);
      }
    }
    return roots;
  }

  const Trusted& trusted_;
  ByteOrder order_;
  std::string_view hex_prefix_;
};

}  // namespace

Proved Verifier::check(const Claim& claim) {
  const bool is_consistency = std::holds_alternative<ConsistencyProof>(claim.proof) ||
                              std::holds_alternative<ConsistencyPath>(claim.proof);
  ++(is_consistency ? consistencies_ : inclusions_);
  if (claim.flaw) throw MismatchError("{}", *claim.flaw);
  if (trusted_.origin && claim.origin && *trusted_.origin != *claim.origin) {
    throw MismatchError("wrong origin: the proof is from the log '{}', not '{}'",
                        printable(*claim.origin), printable(*trusted_.origin));
  }
  if (trusted_.header && claim.header && *trusted_.header != *claim.header) {
    throw MismatchError("wrong header: the proof is from another block");
  }
  const Scheme* const named =
      std::visit([](const auto& proof) { return proof.scheme; }, claim.proof);
  const Scheme* const scheme = named != nullptr ? named : trusted_.scheme;
  if (scheme == nullptr || (named == nullptr && !scheme->sorts_pairs)) {
    throw TrustError(TrustError::Problem::no_scheme,
                     "this kind of proof needs a scheme that sorts its pairs");
  }
  return std::visit(Checks(trusted_, claim.order, scheme->hex_prefix), claim.proof);
}

std::uint64_t Verifier::finish() const {
  if (inclusions_ + consistencies_ == 0) throw InputError("no proofs");
  if (trusted_.old_root && consistencies_ == 0) {
    throw TrustError(TrustError::Problem::unused_old_root,
                     "an old root was given, but there is no consistency proof");
  }
  if ((trusted_.leaf || trusted_.record) && inclusions_ == 0) {
    throw TrustError(
        trusted_.leaf ? TrustError::Problem::unused_leaf : TrustError::Problem::unused_record,
        "a record or a leaf was given, but there is no inclusion proof");
  }
  return inclusions_ + consistencies_;
}

}  // namespace vkmr
