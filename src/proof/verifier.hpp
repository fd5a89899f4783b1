#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "proof/claim.hpp"
#include "proof/given_record.hpp"

namespace vkmr {

/// What the caller knows without any proof. Hashes have their bytes as the caller wrote them, and
/// are read in the order of each proof.
struct Trusted {
  Digest root{};
  /// If set, the root is this block's, whatever the order of a proof.
  std::optional<BlockHeader> header;
  std::optional<std::uint64_t> size;
  /// The tree's scheme, the types of its rows, and how `record` is read. No proof chooses these.
  Spec spec;
  /// The log's name.
  std::optional<std::string> origin;
  std::optional<Digest> old_root;
  std::optional<std::uint64_t> old_size;
  /// What every inclusion proof must be about: at most one of these two.
  std::optional<Digest> leaf;
  std::optional<std::string> record;
  /// Whether `record` is read as a line of input is. Otherwise it is taken byte for byte.
  bool record_is_line = false;
};

/// What a proof that holds has shown.
struct Proved {
  const Scheme* scheme = nullptr;
  /// Nothing if neither the proof nor the caller has stated it.
  std::optional<std::uint64_t> size;
  /// Only a consistency proof has an old size, and it has no leaves.
  std::optional<std::uint64_t> old_size;
  /// Empty if the scheme sorts pairs, since its proofs show no index.
  std::vector<std::uint64_t> indexes;
  std::vector<Digest> leaves;
  /// Only for a row in a file of claims: the words of its Row.
  std::vector<AbiWord> words;
};

/// What a proof has shown, or the Error that it has caused.
using Judgement = std::variant<Proved, std::exception_ptr>;

/// Checks proofs against what is trusted.
class Verifier {
 public:
  /// Throws InputError for a record that cannot be read.
  explicit Verifier(Trusted trusted);

  /// Throws MismatchError if the proof does not hold. The message begins with "wrong" and one of
  /// index, length, leaf, root, old root, size, old size, scheme, types, address, origin or header.
  /// Throws InputError if something that the proof needs is not trusted.
  Proved check(const Claim& claim) { return accept(claim, std::move(judge({&claim, 1}).front())); }

  /// The first half of check(), for many proofs at once. Safe from several threads.
  [[nodiscard]] std::vector<Judgement> judge(std::span<const Claim> claims) const;
  /// The second half, which counts the proof, and throws if it has not held.
  Proved accept(const Claim& claim, Judgement judgement);

  /// Changes the root that later proofs must lead to.
  void trust_root(const Digest& root) { trusted_.root = root; }

  [[nodiscard]] const Trusted& trusted() const { return trusted_; }

  /// Returns the number of proofs. Throws InputError if there was none, or none that says anything
  /// about a trusted leaf, record or old root.
  [[nodiscard]] std::uint64_t finish() const;

 private:
  Trusted trusted_;
  std::optional<KnownLeaf> record_;
  std::uint64_t inclusions_ = 0;
  std::uint64_t consistencies_ = 0;
};

}  // namespace vkmr
