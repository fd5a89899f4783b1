#include "diff/align.hpp"

#include <cstring>
#include <optional>

#include "base/task_group.hpp"
#include "diff/few_edits.hpp"
#include "tree/shape.hpp"

namespace vkmr {
namespace {

/// How many runs each kind of anchor has. Long anchors are tried first, since they are surest.
/// Shorter ones then divide the gap before them.
constexpr std::array<std::size_t, 3> kAnchorRuns{AnchorSearch::kMostRuns, 4, 1};
constexpr std::size_t kShortestKind = kAnchorRuns.size() - 1;
constexpr IndexPair kNoEnd{kMaxLeaves, kMaxLeaves};

class Aligner {
 public:
  Aligner(LeafWindow& old_side, LeafWindow& new_side,
          const std::function<void(const Difference&)>& report, std::uint64_t reach)
      : old_(old_side),
        new_(new_side),
        report_(report),
        reach_(reach),
        search_(old_side, new_side, reach),
        few_edits_(old_side, new_side, reach) {}

  Alignment run() && {
    align_up_to(kNoEnd, 0);
    return result_;
  }

 private:
  struct Anchor {
    IndexPair place;
    std::size_t kind;
  };
  /// For each kind, the sum of both indexes before which another search would be in vain.
  using Retries = std::array<std::uint64_t, kAnchorRuns.size()>;

  // NOLINTNEXTLINE(misc-no-recursion): once for each kind of anchor.
  void align_up_to(IndexPair end, std::size_t first_kind) {
    Retries retries{};
    while (pass_equal(end)) {
      const std::optional<Anchor> anchor = find_anchor(end, first_kind, retries);
      if (!anchor) {
        if (!end_in_reach(end)) result_.has_lost_step = true;
        break;
      }
      if (anchor->kind == kShortestKind) {
        pass_different(prefer_change(anchor->place, end));
      } else if (!pass_few_edits(*anchor, end)) {
        align_up_to(start_of_equal(anchor->place), anchor->kind + 1);
      }
    }
    pass_different(end);
  }

  /// Reports a few single edits, and returns true, if they are fewer than the anchor would need.
  bool pass_few_edits(const Anchor& anchor, IndexPair end) {
    const std::uint64_t olds = anchor.place.in_old - at_.in_old;
    const std::uint64_t news = anchor.place.in_new - at_.in_new;
    const std::vector<Difference> edits = few_edits_.find(
        at_, end, kAnchorRuns[anchor.kind], std::max(olds, news) - std::min(olds, news));
    for (const Difference& edit : edits) {
      pass_equal(edit.begin);
      pass_different(edit.end);
    }
    return !edits.empty();
  }

  std::optional<Anchor> find_anchor(IndexPair end, std::size_t first_kind, Retries& retries) {
    for (std::size_t kind = first_kind; kind < kAnchorRuns.size(); ++kind) {
      if (at_.in_old + at_.in_new < retries[kind]) continue;
      if (const auto place = search_.nearest(at_, end, kAnchorRuns[kind]))
        return Anchor{*place, kind};
      if (kind == kShortestKind) break;
      if (const auto last = end_in_reach(end)) return Anchor{*last, kind};
      retries[kind] = at_.in_old + at_.in_new + 2 * reach_;
    }
    return std::nullopt;
  }

  /// Where the sides end, or `end` if that comes first. Nothing if either goes on past the reach.
  std::optional<IndexPair> end_in_reach(IndexPair end) {
    const IndexPair beyond{at_.in_old + reach_ + 2, at_.in_new + reach_ + 2};
    const IndexPair last{old_.size_up_to(std::min(end.in_old, beyond.in_old)),
                         new_.size_up_to(std::min(end.in_new, beyond.in_new))};
    if (last.in_old == beyond.in_old || last.in_new == beyond.in_new) return std::nullopt;
    return last;
  }

  /// Goes back over the equal records before a place.
  [[nodiscard]] IndexPair start_of_equal(IndexPair place) const {
    while (place.in_old > at_.in_old && place.in_new > at_.in_new &&
           old_[place.in_old - 1] == new_[place.in_new - 1]) {
      place = {place.in_old - 1, place.in_new - 1};
    }
    return place;
  }

  /// Among equal records, a changed one looks like an inserted or deleted one. It counts as
  /// changed, unless the other reading leaves the sides nearer to the same length.
  IndexPair prefer_change(IndexPair anchor, IndexPair end) {
    const std::uint64_t length = std::max(anchor.in_old - at_.in_old, anchor.in_new - at_.in_new);
    const IndexPair change{at_.in_old + length, at_.in_new + length};
    if (old_.from(change.in_old, end.in_old).empty() ||
        new_.from(change.in_new, end.in_new).empty() ||
        old_[change.in_old] != new_[change.in_new]) {
      return anchor;
    }
    const auto imbalance = [&](IndexPair place) {
      const std::uint64_t old_rest = end.in_old - place.in_old;
      const std::uint64_t new_rest = end.in_new - place.in_new;
      return std::max(old_rest, new_rest) - std::min(old_rest, new_rest);
    };
    return end != kNoEnd && imbalance(anchor) < imbalance(change) ? anchor : start_of_equal(change);
  }

  /// Returns whether both sides have records left before `end`.
  bool pass_equal(IndexPair end) {
    while (true) {
      const std::span<const Digest> olds = old_.from(at_.in_old, end.in_old);
      const std::span<const Digest> news = new_.from(at_.in_new, end.in_new);
      const std::size_t common = std::min(olds.size(), news.size());
      std::size_t equal = 0;
      while (equal < common && std::memcmp(&olds[equal], &news[equal], sizeof(Digest)) == 0)
        ++equal;
      move_on(equal, equal);
      if (common == 0 || equal < common) return common > 0;
    }
  }

  /// Reports all up to `end`, or up to the sides' own ends.
  void pass_different(IndexPair end) {
    const IndexPair begin = at_;
    while (true) {
      const std::span<const Digest> olds = old_.from(at_.in_old, end.in_old);
      const std::span<const Digest> news = new_.from(at_.in_new, end.in_new);
      if (olds.empty() && news.empty()) break;
      result_.old_sum += sum_of_fingerprints(olds);
      result_.new_sum += sum_of_fingerprints(news);
      move_on(olds.size(), news.size());
    }
    if (at_ != begin) report_({begin, at_});
  }

  void move_on(std::uint64_t old_count, std::uint64_t new_count) {
    at_ = {at_.in_old + old_count, at_.in_new + new_count};
    old_.release_before(at_.in_old);
    new_.release_before(at_.in_new);
  }

  LeafWindow& old_;
  LeafWindow& new_;
  const std::function<void(const Difference&)>& report_;
  std::uint64_t reach_;
  AnchorSearch search_;
  FewEditsSearch few_edits_;
  IndexPair at_;
  Alignment result_;
};

}  // namespace

Alignment align(LeafWindow& old_side, LeafWindow& new_side,
                const std::function<void(const Difference&)>& report, std::uint64_t longest_edit) {
  return Aligner(old_side, new_side, report, longest_edit).run();
}

void compare_by_position(LeafWindow& old_side, LeafWindow& new_side,
                         const std::function<void(const Difference&)>& report) {
  for (std::uint64_t begin = 0, index = 0;; ++index) {
    old_side.release_before(old_side.size_up_to(index));
    new_side.release_before(new_side.size_up_to(index));
    const bool has_old = old_side.has(index);
    const bool has_new = new_side.has(index);
    if (has_old != has_new || (has_old && old_side[index] != new_side[index])) continue;
    if (begin < index)
      report({{begin, begin}, {old_side.size_up_to(index), new_side.size_up_to(index)}});
    begin = index + 1;
    if (!has_old) return;
  }
}

Comparison compare(const LeafFeed& old_side, const LeafFeed& new_side, Pairing pairing) {
  LeafQueue old_queue;
  LeafQueue new_queue;
  Comparison comparison;
  const auto feed = [](const LeafFeed& side, LeafQueue& queue) {
    side(queue);
    queue.close();
  };
  TaskGroup tasks([&] {
    old_queue.cancel();
    new_queue.cancel();
  });
  tasks.start([&] { feed(old_side, old_queue); });
  tasks.start([&] { feed(new_side, new_queue); });
  tasks.finish([&] {
    LeafWindow old_window(std::bind_front(&LeafQueue::refill, &old_queue));
    LeafWindow new_window(std::bind_front(&LeafQueue::refill, &new_queue));
    const auto add = [&](const Difference& difference) {
      comparison.differences.set(comparison.count++, difference);
    };
    if (pairing == Pairing::by_position) return compare_by_position(old_window, new_window, add);
    comparison.alignment = align(old_window, new_window, add);
  });
  return comparison;
}

}  // namespace vkmr
