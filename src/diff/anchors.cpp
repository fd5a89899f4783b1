#include "diff/anchors.hpp"

namespace vkmr {
namespace {

constexpr std::uint64_t kHashBase = 0xd6e8feb86659fd93;
constexpr std::uint32_t kFreeSlot = UINT32_MAX;

}  // namespace

void AnchorSearch::Candidates::restart(std::uint64_t begin, std::uint64_t end, std::size_t runs) {
  next_ = begin;
  end_ = end;
  runs_ = runs;
  runs_seen_ = 0;
  rolling_ = 0;
  oldest_weight_ = 1;
  for (std::size_t i = 1; i < runs; ++i) oldest_weight_ *= kHashBase;
  listed_.clear();
}

bool AnchorSearch::Candidates::extend(std::uint64_t limit) {
  for (; next_ < end_ && side_.has(next_); ++next_) {
    const std::uint64_t first_unlisted =
        listed_.size() < runs_seen_ ? recent_[listed_.size() % kMostRuns].index : next_;
    if (first_unlisted >= limit) return true;
    if (runs_seen_ == 0 || side_[next_] != side_[next_ - 1]) add_run(next_);
  }
  return false;
}

void AnchorSearch::Candidates::add_run(std::uint64_t index) {
  const std::uint64_t length_before =
      index - recent_[(runs_seen_ + kMostRuns - 1) % kMostRuns].index;
  const std::uint64_t own = fingerprint(side_[index]);
  const std::uint64_t term = own ^ length_before * kHashBase;
  recent_[runs_seen_++ % kMostRuns] = {index, own, term};
  rolling_ = rolling_ * kHashBase + term;
  if (runs_seen_ < runs_) return;

  const Run& first = recent_[listed_.size() % kMostRuns];
  rolling_ -= first.term * oldest_weight_;
  listed_.push_back({rolling_ * kHashBase + first.fingerprint, first.index});
}

std::optional<IndexPair> AnchorSearch::nearest(IndexPair from, IndexPair end, std::size_t runs) {
  // An anchor that begins within reach needs some room beyond it.
  const std::uint64_t view = reach_ + reach_ / 8 + kMostRuns + 1;
  old_.restart(from.in_old, std::min(end.in_old, from.in_old + view), runs);
  new_.restart(from.in_new, std::min(end.in_new, from.in_new + view), runs);
  for (std::uint64_t distance = 2;; distance *= 4) {
    distance = distance > reach_ / 2 ? reach_ + 1 : distance;
    const bool has_more_old = old_.extend(from.in_old + distance);
    const bool has_more_new = new_.extend(from.in_new + distance);
    if (const auto anchor = nearest_listed()) return anchor;
    if (distance > reach_ || (!has_more_old && !has_more_new)) return std::nullopt;
  }
}

std::uint32_t& AnchorSearch::slot_of(std::uint64_t hash) {
  for (auto slot = static_cast<std::size_t>((hash * kHashBase) >> 32);; ++slot) {
    std::uint32_t& position = slots_[slot & (slots_.size() - 1)];
    if (position == kFreeSlot || old_.listed()[position].hash == hash) return position;
  }
}

std::optional<IndexPair> AnchorSearch::nearest_listed() {
  const auto& olds = old_.listed();
  if (olds.empty()) return std::nullopt;
  slots_.assign(std::bit_ceil(2 * olds.size()), kFreeSlot);
  for (std::uint32_t position = 0; position < olds.size(); ++position) {
    std::uint32_t& slot = slot_of(olds[position].hash);
    if (slot == kFreeSlot) slot = position;
  }

  std::optional<IndexPair> best;
  std::uint64_t best_sum = UINT64_MAX;
  for (const Candidates::Candidate& fresh : new_.listed()) {
    if (olds.front().index + fresh.index >= best_sum) break;
    const std::uint32_t position = slot_of(fresh.hash);
    if (position == kFreeSlot || olds[position].index + fresh.index >= best_sum) continue;
    // Hashes only choose the anchor. What counts as equal is decided by the leaves.
    if (old_.leaf_of(olds[position]) != new_.leaf_of(fresh)) continue;
    best = {olds[position].index, fresh.index};
    best_sum = best->in_old + best->in_new;
  }
  return best;
}

}  // namespace vkmr
