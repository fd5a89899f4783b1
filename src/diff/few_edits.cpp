#include "diff/few_edits.hpp"

#include <cstdlib>

namespace vkmr {
namespace {

/// The paths for this many edits take 12 MiB.
constexpr std::uint64_t kMostEdits = 512;
constexpr std::uint64_t kFreeSteps = std::uint64_t{1} << 25;
constexpr std::uint64_t kStepsPerRecord = 8;

std::size_t position_of(std::int64_t diagonal, std::int64_t edits) {
  return static_cast<std::size_t>(edits * (edits + 1) + diagonal);
}

}  // namespace

std::vector<Difference> FewEditsSearch::find(IndexPair from, IndexPair end, std::size_t runs,
                                             std::uint64_t limit) {
  const std::uint64_t most_steps = kFreeSteps + kStepsPerRecord * (from.in_old + from.in_new);
  end_ = end;
  paths_.assign(1, {from, from, 0, true});
  std::uint64_t furthest = 0;
  for (std::uint64_t edits = 1; edits < std::min(limit, kMostEdits); ++edits) {
    // Dense edits are one long edit, which the anchor has found.
    if (edits > 8 + furthest / 4) break;
    const auto widest = static_cast<std::int64_t>(edits);
    paths_.resize(position_of(widest, widest) + 1);
    // The diagonals come as 0, 1, -1, 2 and so on, so that the least shift wins.
    for (std::int64_t diagonal = 0; diagonal <= widest;
         diagonal = diagonal > 0 ? -diagonal : 1 - diagonal) {
      if (++steps_ > most_steps) return {};
      Path& path = paths_[position_of(diagonal, widest)] = edit_onto(diagonal, widest);
      if (!path.exists) continue;
      if (follow(path, runs)) return differences_of(position_of(diagonal, widest));
      furthest = std::max(furthest, path.reached.in_old - from.in_old);
    }
  }
  return {};
}

FewEditsSearch::Path FewEditsSearch::edit_onto(std::int64_t diagonal, std::int64_t edits) const {
  Path best;
  for (const std::int64_t inserted : {0, -1, 1}) {
    if (std::abs(diagonal - inserted) >= edits) continue;
    const std::size_t parent = position_of(diagonal - inserted, edits - 1);
    IndexPair place = paths_[parent].reached;
    if (!paths_[parent].exists || (inserted <= 0 && !has_old(place)) ||
        (inserted >= 0 && !has_new(place)))
      continue;
    place.in_old += inserted <= 0 ? 1 : 0;
    place.in_new += inserted >= 0 ? 1 : 0;
    if (!best.exists || place.in_old > best.edited.in_old) best = {place, place, parent, true};
  }
  return best;
}

bool FewEditsSearch::follow(Path& path, std::size_t runs) {
  IndexPair& at = path.reached;
  const std::uint64_t horizon = paths_.front().reached.in_old + reach_;
  for (; has_old(at) && has_new(at) && old_[at.in_old] == new_[at.in_new];
       at = {at.in_old + 1, at.in_new + 1}, ++steps_) {
    const bool starts_run = at == path.edited || old_[at.in_old] != old_[at.in_old - 1];
    if ((starts_run && --runs == 0) || at.in_old >= horizon) return true;
  }
  return !has_old(at) && !has_new(at);
}

std::vector<Difference> FewEditsSearch::differences_of(std::size_t position) const {
  std::vector<Difference> found;
  for (; position > 0; position = paths_[position].parent) {
    const Path& path = paths_[position];
    if (found.empty() || found.back().begin != path.edited) found.push_back({.end = path.edited});
    found.back().begin = paths_[path.parent].reached;
  }
  std::reverse(found.begin(), found.end());
  return found;
}

}  // namespace vkmr
