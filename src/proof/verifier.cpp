#include "proof/verifier.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <variant>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/rows/row_encoder.hpp"
#include "proof/climb.hpp"
#include "spec/options.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {
namespace {

[[noreturn]] void refuse_untrusted(std::string_view cause, std::string_view flags) {
  throw with_hint(InputError("{}", cause), formatted("give {}", flags));
}

/// An integer before the last one takes the index.
Cells cells_for(const SortedPairProof::NamedRow& row, const RowTypes& types) {
  Cells cells;
  for (const ColumnType& type : types.columns()) {
    if (cells.size() == types.first_address_column()) {
      cells.push_back(row.address);
    } else if (cells.size() == types.amount_column()) {
      cells.push_back(row.amount);
    } else if (type.is_integer() && row.index) {
      cells.push_back(*row.index);
    }
  }
  if (cells.size() != types.columns().size() || cells.size() != (row.index ? 3U : 2U) ||
      !types.first_address_column() || !types.amount_column()) {
    throw InputError("the claim has {}an address and an amount, which do not fit the types {}",
                     row.index ? "an index, " : "", types.text());
  }
  return cells;
}

/// The checks of one proof, which is in the trusted scheme. begin() makes those that need no
/// hashing of the path, and finish() the others.
class Checks {
 public:
  Checks(const Trusted& trusted, const std::optional<KnownLeaf>& record, ByteOrder order)
      : trusted_(trusted), scheme_(*trusted.spec.scheme), record_(record), order_(order) {}

  /// Kinds of proof that are no plain path do all their work in finish().
  template <class Proof>
  Climb begin(const Proof& /*proof*/) {
    return {};
  }

  Climb begin(const InclusionClaim& claim) {
    const std::optional<Digest> wanted = trusted_leaf();
    if (!wanted && !claim.leaf) refuse_missing_leaf();
    size_ = claim.size ? *claim.size : assumed_size(claim);
    check_size(size_);
    check_shape(claim, size_);
    if (wanted && claim.leaf && *wanted != *claim.leaf)
      refuse("leaf", "is for", *claim.leaf, *wanted);

    leaves_ = {wanted ? *wanted : *claim.leaf};
    Climb climb{leaves_.front(), claim.path};
    for_each_step(claim, [&](unsigned level, std::uint64_t step) {
      if (is_right_child(claim.index, level)) climb.left_siblings |= step;
    });
    return climb;
  }

  Proved finish(const InclusionClaim& claim, const Climb& climb) {
    const std::uint64_t size = size_;
    std::uint64_t equal_levels = 0;
    bool fits_size = true;
    for_each_step(claim, [&](unsigned level, std::uint64_t step) {
      if ((climb.equal_siblings & step) != 0) {
        equal_levels |= std::uint64_t{1} << level;
      } else if (!has_sibling(claim.index, level, size)) {
        fits_size = false;
      }
    });

    check_root("root", climb.node, claim.root, trusted_root());
    if (!fits_size) {
      throw MismatchError("wrong size: the path shows more than {}", counted(size, "record"));
    }
    if (!trusted_.size &&
        scheme_.odd_node.may_be_padding(claim.index, tree_height(size), equal_levels)) {
      throw MismatchError(
          "wrong index: {} repeats the end of a shorter tree with the same root, so it may exist "
          "only as padding",
          claim.index);
    }
    if (record_) require_size_for(*record_);
    return {.scheme = &scheme_,
            .size = claim.size ? claim.size : trusted_.size,
            .indexes = {claim.index},
            .leaves = std::move(leaves_)};
  }

  Proved finish(const ConsistencyProof& proof, const Climb& /*none*/) const {
    require_consistency_proofs(scheme_);
    const Digest wanted_old_root = trusted_old_root();
    check_size(proof.size);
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
    return {.scheme = &scheme_, .size = proof.size, .old_size = proof.old_size};
  }

  Proved finish(const ConsistencyPath& bare, const Climb& none) const {
    const Digest old_root = trusted_old_root();
    if (!trusted_.old_size) {
      refuse_untrusted("this kind of proof states no old size", "--old-checkpoint or --old-size");
    }
    return finish(ConsistencyProof{bare.scheme, *trusted_.old_size, trusted_size(), old_root,
                                   trusted_root(), bare.path},
                  none);
  }

  Proved finish(const PartialTree& tree, const Climb& /*none*/) const {
    check_size(tree.size);
    const auto [indexes, leaves, root] = evaluate(tree);
    if (leaves.empty()) throw MismatchError("wrong leaf: the proof is for no record at all");
    check_among(leaves, trusted_leaf());
    check_root("root", root, tree.root, trusted_root());
    if (record_) require_size_for(*record_);
    return {.scheme = tree.scheme, .size = tree.size, .indexes = indexes, .leaves = leaves};
  }

  Climb begin(const SortedPairProof& proof) {
    if (proof.size) check_size(*proof.size);
    known_ = leaves_of(proof);
    for (const KnownLeaf& leaf : known_) leaves_.push_back(leaf.hash);
    check_among(leaves_, trusted_leaf());
    return is_plain_path(proof) ? Climb{leaves_.front(), proof.path} : Climb{};
  }

  Proved finish(const SortedPairProof& proof, const Climb& climb) {
    const std::vector<bool> flags = proof.flags.value_or(std::vector<bool>(proof.path.size()));
    const Digest root =
        is_plain_path(proof) ? climb.node : multiproof_root(scheme_, leaves_, proof.path, flags);
    if (const std::optional<std::uint64_t> size = proof.size ? proof.size : trusted_.size) {
      check_depths(known_, flags, *size);
    } else if (flags.empty() && !known_.front().has_record) {
      throw with_hint(MismatchError("wrong leaf: the proof has no steps, so its leaf is the root"),
                      "for a tree of one record, give --size 1");
    }
    check_root("root", root, proof.root, trusted_root());
    for (const KnownLeaf& leaf : known_) require_size_for(leaf);
    return {.scheme = &scheme_,
            .size = trusted_.size,
            .leaves = std::move(leaves_),
            .words = std::move(known_.front().words)};
  }

 private:
  [[nodiscard]] bool is_plain_path(const SortedPairProof& proof) const {
    return !proof.flags && leaves_.size() == 1;
  }

  /// Calls visit(level, bit) for each step of the path, with the step's bit in a Climb.
  template <class Visit>
  void for_each_step(const InclusionClaim& claim, const Visit& visit) const {
    std::uint64_t step = 1;
    for (unsigned level = 0; level < tree_height(size_); ++level) {
      if (!scheme_.odd_node.has_step(claim.index, level, size_)) continue;
      visit(level, step);
      step <<= 1;
    }
  }

  [[noreturn]] static void refuse_missing_leaf() {
    refuse_untrusted("this kind of proof holds no leaf", "--record or --leaf");
  }

  /// A path that stops short would show two children to be a record. Only the size rules that out.
  void require_size_for(const KnownLeaf& leaf) const {
    if (!leaf.has_size_of_node || trusted_.size) return;
    refuse_untrusted(formatted("in {} a record of 64 bytes hashes as an inner node does, and only "
                               "the tree's size tells them apart",
                               scheme_.name),
                     "--size");
  }

  void check_depths(const std::vector<KnownLeaf>& leaves, const std::vector<bool>& flags,
                    std::uint64_t size) const {
    const std::vector<unsigned> depths = leaf_depths(scheme_, size, leaves.size(), flags);
    for (std::size_t i = 0; trusted_.size && i < leaves.size(); ++i) {
      // Sorted pairs prove no index, and every depth but the greatest also has an inner node.
      if (!leaves[i].may_be_node || depths[i] == tree_height(size)) continue;
      throw MismatchError(
          "wrong length: a record of 64 bytes needs a path of {} in a tree of {}, since one with "
          "{} may be an inner node",
          counted(tree_height(size), "step"), counted(size, "record"), depths[i]);
    }
  }

  void check_among(const std::vector<Digest>& leaves, const std::optional<Digest>& wanted) const {
    if (wanted && std::find(leaves.begin(), leaves.end(), *wanted) == leaves.end()) {
      refuse("leaf", leaves.size() == 1 ? "is for" : "is for others, such as", leaves[0], *wanted);
    }
  }

  [[nodiscard]] std::vector<KnownLeaf> leaves_of(const SortedPairProof& proof) const {
    if (proof.subjects.empty()) {
      if (proof.flags) throw MismatchError("wrong leaf: the proof is for no record at all");
      const std::optional<Digest> wanted = trusted_leaf();
      if (!wanted) refuse_missing_leaf();
      return {record_.value_or(KnownLeaf{*wanted})};
    }
    std::vector<KnownLeaf> leaves;
    leaves.reserve(proof.subjects.size());
    for (const SortedPairProof::Subject& subject : proof.subjects) {
      const bool has_row = subject.row || subject.named_row;
      if (proof.key && !has_row) throw MismatchError("wrong leaf: the claim has no row");
      leaves.push_back(has_row ? leaf_of_row(subject, proof) : leaf_of_hash(subject));
    }
    return leaves;
  }

  [[nodiscard]] KnownLeaf leaf_of_hash(const SortedPairProof::Subject& subject) const {
    if (record_ && record_->hash == subject.leaf) return *record_;
    if (!trusted_.spec.types.empty() && !trusted_leaf())
      throw MismatchError("wrong leaf: the proof has only a hash, and no row of those types");
    return {subject.leaf.value()};
  }

  [[nodiscard]] KnownLeaf leaf_of_row(const SortedPairProof::Subject& subject,
                                      const SortedPairProof& proof) const {
    const std::string& stated_types = proof.types;
    // Packed bytes have no boundaries, so a proof's own types could split them into other values.
    const bool may_choose = scheme_.row_encoding == RowEncoding::abi && trusted_.spec.types.empty();
    const std::string& types = may_choose ? stated_types : trusted_.spec.types;
    if (types.empty()) refuse_untrusted("this proof is about a typed row", "--types");
    if (!encoder_) encoder_.emplace(RowTypes(types), trusted_.spec.row_encoding());
    const RowTypes& columns = encoder_->types();
    if (!stated_types.empty() && stated_types != columns.solidity_text())
      throw MismatchError("wrong types: the proof has {}, not {}", stated_types, types);
    const Cells cells = subject.row ? *subject.row : cells_for(subject.named_row.value(), columns);
    const Row row = at_place("value", [&] { return encoder_->encode(cells); });
    KnownLeaf leaf = leaf_of_record(row.record, scheme_);
    if (subject.row && subject.named_row) check_fields(*subject.named_row, row, columns);
    if (proof.key) {
      const std::optional<std::size_t> column = columns.first_address_column();
      if (!column || row.words[*column] != *proof.key) {
        throw MismatchError("wrong address: the claim under {} is {}",
                            checksummed_address(*proof.key),
                            column ? "for " + cells[*column] : "for a row without an address");
      }
      leaf.words.assign(row.words.begin(), row.words.end());
    }
    if (subject.leaf && *subject.leaf != leaf.hash)
      refuse("leaf", "has a value whose leaf is", leaf.hash, *subject.leaf);
    return leaf;
  }

  /// The fields that a claim has beside its value must agree with that.
  static void check_fields(const SortedPairProof::NamedRow& fields, const Row& row,
                           const RowTypes& types) {
    const auto check = [&](std::string_view name, const AbiWord& word,
                           std::optional<std::size_t> column) {
      if (!column || row.words[*column] != word)
        throw MismatchError("wrong leaf: the claim's {} is not the one in its value", name);
    };
    if (!fields.address.empty())
      check("address", parse_address(fields.address), types.first_address_column());
    if (!fields.amount.empty())
      check("amount", WideInteger::parse(fields.amount).word(), types.amount_column());
    for (std::size_t i = 0; fields.index && i < types.columns().size(); ++i) {
      if (types.columns()[i].is_index) check("index", WideInteger::parse(*fields.index).word(), i);
    }
  }

  struct Roots {
    Digest old_root;
    Digest root;
  };

  [[noreturn]] void refuse(std::string_view what, std::string_view verb, const Digest& found,
                           const Digest& wanted) const {
    const bool reversed = in_order(found, ByteOrder::display) == wanted;
    throw MismatchError("wrong {}: the proof {} {}, not {}{}", what, verb,
                        scheme_.shown(found, order_), scheme_.shown(wanted, order_),
                        reversed ? " (the same bytes in reverse order)" : "");
  }

  [[nodiscard]] std::optional<Digest> trusted_leaf() const {
    if (record_) return record_->hash;
    if (trusted_.leaf) return in_order(*trusted_.leaf, order_);
    return std::nullopt;
  }

  [[nodiscard]] Digest trusted_root() const {
    return trusted_.header ? root_in(*trusted_.header) : in_order(trusted_.root, order_);
  }

  [[nodiscard]] Digest trusted_old_root() const {
    if (trusted_.old_root) return in_order(*trusted_.old_root, order_);
    refuse_untrusted("a consistency proof needs an old root", "--old-root or --old-checkpoint");
  }

  [[nodiscard]] std::uint64_t trusted_size() const {
    if (trusted_.size) return *trusted_.size;
    refuse_untrusted("this kind of proof states no size", "--checkpoint or --size");
  }

  void check_root(std::string_view what, const Digest& reached, const std::optional<Digest>& stated,
                  const Digest& wanted) const {
    if (reached != wanted) refuse(what, "leads to", reached, wanted);
    if (stated && *stated != wanted) refuse(what, "states", *stated, wanted);
  }

  void check_size(std::uint64_t size) const {
    if (trusted_.size && *trusted_.size != size) {
      throw MismatchError("wrong size: the proof is for a tree of {}, not {}",
                          counted(size, "record"), *trusted_.size);
    }
    if (size > kMaxLeaves) throw MismatchError("wrong size: no tree has {} records", size);
  }

  /// A proof that states no size is taken to be from the largest tree with paths of its length.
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
  const Scheme& scheme_;
  const std::optional<KnownLeaf>& record_;
  ByteOrder order_;

  // What begin() has found.
  std::uint64_t size_ = 0;
  mutable std::optional<RowEncoder> encoder_;
  std::vector<KnownLeaf> known_;
  std::vector<Digest> leaves_;
};

/// One scheme's root can be the root of other records in another, so a proof may not choose.
void check_scheme(const Scheme* named, const Trusted& trusted) {
  const Scheme& scheme = *trusted.spec.scheme;
  if (named == nullptr && !scheme.sorts_pairs)
    refuse_untrusted("this kind of proof names no scheme", "--scheme openzeppelin or keccak");
  if (named == nullptr || *named == scheme) return;
  const bool is_default = scheme == default_scheme() && !trusted.header;
  throw with_hint(
      MismatchError("wrong scheme: the proof is in {}, not {}", named->name, scheme.name),
      is_default ? formatted("if your root is in that scheme, give --scheme {}", named->name) : "");
}

void check_setting(const Claim& claim, const Trusted& trusted) {
  if (claim.flaw) throw MismatchError("{}", *claim.flaw);
  if (trusted.origin && claim.origin && *trusted.origin != *claim.origin) {
    throw MismatchError("wrong origin: the proof is from the log '{}', not '{}'",
                        printable(*claim.origin), printable(*trusted.origin));
  }
  if (trusted.header && claim.header && *trusted.header != *claim.header) {
    throw MismatchError("wrong header: the proof is from another block");
  }
  check_scheme(std::visit([](const auto& proof) { return proof.scheme; }, claim.proof), trusted);
}

}  // namespace

Verifier::Verifier(Trusted trusted) : trusted_(std::move(trusted)) {
  trusted_.spec.scheme->require_records("proofs");
  check_spec(trusted_.spec);
  if (!trusted_.record) return;
  record_ = at_place("bad record", [&] {
    return leaf_of_given(*trusted_.record, trusted_.record_is_line, trusted_.spec);
  });
}

std::vector<Judgement> Verifier::judge(std::span<const Claim> claims) const {
  std::vector<Judgement> judgements(claims.size());
  const auto for_each_open = [&](const auto& step) {
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (std::holds_alternative<std::exception_ptr>(judgements[i])) continue;
      try {
        std::visit([&](const auto& proof) { step(i, proof); }, claims[i].proof);
      } catch (const Error&) {
        judgements[i] = std::current_exception();
      }
    }
  };

  std::vector<Checks> checks;
  checks.reserve(claims.size());
  for (const Claim& claim : claims) checks.emplace_back(trusted_, record_, claim.order);
  std::vector<Climb> climbs(claims.size());
  for_each_open([&](std::size_t i, const auto& proof) {
    check_setting(claims[i], trusted_);
    climbs[i] = checks[i].begin(proof);
  });
  climb_together(climbs, trusted_.spec.scheme->hasher());
  for_each_open([&](std::size_t i, const auto& proof) {
    judgements[i] = checks[i].finish(proof, climbs[i]);
  });
  return judgements;
}

Proved Verifier::accept(const Claim& claim, Judgement judgement) {
  const bool is_consistency = std::holds_alternative<ConsistencyProof>(claim.proof) ||
                              std::holds_alternative<ConsistencyPath>(claim.proof);
  ++(is_consistency ? consistencies_ : inclusions_);
  if (const auto* failure = std::get_if<std::exception_ptr>(&judgement))
    std::rethrow_exception(*failure);
  return std::get<Proved>(std::move(judgement));
}

std::uint64_t Verifier::finish() const {
  if (inclusions_ + consistencies_ == 0) throw InputError("no proofs");
  if (trusted_.old_root && consistencies_ == 0)
    throw InputError("an old root was given, but there is no consistency proof");
  if ((trusted_.leaf || trusted_.record) && inclusions_ == 0) {
    throw InputError("a {} was given, but there is no inclusion proof",
                     trusted_.leaf ? "leaf" : "record");
  }
  return inclusions_ + consistencies_;
}

}  // namespace vkmr
