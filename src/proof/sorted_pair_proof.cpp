#include "proof/sorted_pair_proof.hpp"

#include <deque>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

Digest multiproof_root(const Scheme& scheme, std::span<const Digest> leaves,
                       std::span<const Digest> hashes, const std::vector<bool>& flags) {
  const auto refuse = [&] {
    return MismatchError("wrong length: {} and {} of the proof do not fit its {}",
                         counted(leaves.size(), "row"), counted(hashes.size(), "step"),
                         counted(flags.size(), "flag"));
  };
  std::deque<Digest> known(leaves.begin(), leaves.end());
  std::size_t used = 0;
  for (const bool takes_known : flags) {
    if (takes_known ? known.size() < 2 : used == hashes.size()) throw refuse();
    known.push_back(scheme.node(known[0], takes_known ? known[1] : hashes[used++]));
    known.erase(known.begin(), known.begin() + (takes_known ? 2 : 1));
  }
  if (known.size() != 1 || used != hashes.size()) throw refuse();
  return known.front();
}

}  // namespace vkmr
