#include "proof/claim_list.hpp"

#include <algorithm>
#include <chrono>

#include "base/text.hpp"

namespace vkmr {
namespace {

constexpr unsigned kPrimeBits = 61;
constexpr std::uint64_t kPrime = (std::uint64_t{1} << kPrimeBits) - 1;

/// Modulo this prime, halving is a rotation.
std::uint64_t halved(std::uint64_t number, std::size_t times) {
  const auto shift = static_cast<unsigned>(times % kPrimeBits);
  return (number >> shift | number << (kPrimeBits - shift)) & kPrime;
}

/// The author of a file cannot know the nanosecond at which it is checked.
std::uint64_t random_key() {
  return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count()) *
         0x9e3779b97f4a7c15;
}

}  // namespace

ClaimList::ClaimList(const Spec& spec)
    : scheme_(spec.scheme), key_(random_key()), totals_(RowTypes(spec.types)) {}

void ClaimList::add(const SortedPairProof& proof, const Proved& proved) {
  ++count_;
  totals_.add(proved.words);
  constexpr std::size_t kMostCompared = 1 << 20;
  if (addresses_.size() < kMostCompared) addresses_.push_back(fingerprint(proof.key.value(), key_));
  if (proof.token_total) stated_total_ = proof.token_total;

  std::uint64_t sum = 0;
  Digest node = proved.leaves.front();
  for (const Digest& sibling : proof.path) {
    const Digest parent = scheme_->node(node, sibling);
    const std::uint64_t factor = fingerprint(parent, key_) % kPrime;
    if (node != sibling) sum = (sum + (node < sibling ? factor : kPrime - factor)) % kPrime;
    node = parent;
  }
  imbalance_ = (imbalance_ + halved(sum, proof.path.size())) % kPrime;
  weight_ = (weight_ + halved(1, proof.path.size())) % kPrime;
}

void ClaimList::check(std::optional<std::uint64_t> size) {
  if (size && *size != count_) {
    throw MismatchError("wrong size: it has {}, and the tree has {}", counted(count_, "claim"),
                        counted(*size, "row"));
  }
  if (size && !is_complete())
    throw MismatchError("wrong claims: one is missing, and another stands twice");
  std::sort(addresses_.begin(), addresses_.end());
  if (std::adjacent_find(addresses_.begin(), addresses_.end()) != addresses_.end())
    throw MismatchError(
        "wrong address: one stands twice, so a reader would see only one of its claims");
  if (stated_total_ && totals_.types().amount_column() && *stated_total_ != totals_.of_amounts()) {
    throw MismatchError("wrong total: its tokenTotal is {}, but its claims add up to {}",
                        stated_total_->decimal(), totals_.of_amounts().decimal());
  }
}

}  // namespace vkmr
