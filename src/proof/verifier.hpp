#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "proof/claim.hpp"

namespace vkmr {

/// What the caller knows without any proof. Hashes have their bytes as the caller wrote them, and
/// are read in the order of each proof.
struct Trusted {
  Digest root{};
  /// If set, the root is this block's, whatever the order of a proof.
  std::optional<BlockHeader> header;
  std::optional<std::uint64_t> size;
  /// Null if the proof may choose.
  const Scheme* scheme = nullptr;
  /// The log's name.
  std::optional<std::string> origin;
  std::optional<Digest> old_root;
  std::optional<std::uint64_t> old_size;
  /// What every inclusion proof must be about: at most one of these two.
  std::optional<Digest> leaf;
  std::optional<std::string> record;
  /// Of typed rows, as RowTypes::text(). Empty if a proof may choose.
  std::string types;
  /// From `record` to its leaf. The scheme is known only with each proof.
  std::function<Digest(std::string_view, const Scheme&)> leaf_of =
      [](std::string_view text, const Scheme& tree) { return tree.leaf(bytes_of(text)); };
};

/// What is trusted does not fit the kinds of proof that were given.
class TrustError : public InputError {
 public:
  enum class Problem {
    no_leaf,
    no_scheme,
    no_types,
    no_size,
    no_old_root,
    no_old_size,
    unused_old_root,
    unused_leaf,
    unused_record
  };

  TrustError(Problem found, std::string_view cause) : InputError("{}", cause), problem(found) {}

  Problem problem;
};

/// What a proof that holds has shown.
struct Proved {
  const Scheme* scheme = nullptr;
  /// Nothing if neither the proof nor the caller has stated it.
  std::optional<std::uint64_t> size;
  /// Only of a consistency proof, which has no leaves.
  std::optional<std::uint64_t> old_size;
  /// None where pairs are sorted.
  std::vector<std::uint64_t> indexes;
  std::vector<Digest> leaves;
};

/// Holds proofs to what is trusted.
class Verifier {
 public:
  explicit Verifier(Trusted trusted) : trusted_(std::move(trusted)) {}

  /// Throws MismatchError if the proof does not hold. The message begins with "wrong" and one of
  /// index, length, leaf, root, old root, size, old size, scheme, origin or header. Throws
  /// TrustError if something that the proof needs is not trusted.
  Proved check(const Claim& claim);

  /// For the proofs from now on.
  void trust_root(const Digest& root) { trusted_.root = root; }

  [[nodiscard]] const Trusted& trusted() const { return trusted_; }

  /// Returns the number of proofs. Throws InputError if there was none, or none that says anything
  /// about a trusted leaf, record or old root.
  [[nodiscard]] std::uint64_t finish() const;

 private:
  Trusted trusted_;
  std::uint64_t inclusions_ = 0;
  std::uint64_t consistencies_ = 0;
};

}  // namespace vkmr
