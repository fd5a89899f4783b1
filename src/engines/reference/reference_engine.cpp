#include "engines/reference/reference_engine.hpp"

namespace vkmr {
namespace {

/// The nodes that have no parent yet, from left to right.
class Forest {
 public:
  Forest(const CompactRange& start, LevelSink* sink)
      : start_(start),
        sink_(sink),
        nodes_(start.subtrees()),
        next_index_(start.end()),
        has_equal_siblings_(start.mutated()) {}

  void add_leaf(const Digest& leaf) {
    Subtree node{0, next_index_++, leaf};
    while (node.index % 2 == 1 && !nodes_.empty() && nodes_.back().level == node.level) {
      const std::array siblings{nodes_.back().digest, node.digest};
      nodes_.pop_back();
      if (siblings[0] == siblings[1]) {
        has_equal_siblings_ = true;
        if (node.index > 1) last_repeat_ = node;
      }
      if (sink_ != nullptr) sink_->on_pairs({node.level, node.index - 1}, siblings);
      const Digest parent = start_.scheme().hashes.plain().node(siblings[0], siblings[1]);
      node = {node.level + 1, node.index / 2, parent};
      offer_level(sink_, {node.level, node.index}, {&parent, 1});
    }
    nodes_.push_back(node);
  }

  [[nodiscard]] CompactRange as_range() const {
    if (next_index_ == start_.end()) return start_;
    std::vector<Digest> digests;
    digests.reserve(nodes_.size());
    for (const Subtree& node : nodes_) digests.push_back(node.digest);
    CompactRange range(start_.scheme(), start_.begin(), next_index_, digests, /*mutated=*/false);
    if (has_equal_siblings_) range.note_equal_siblings();
    if (last_repeat_.index > 0) range.note_equal_pair(last_repeat_.level, last_repeat_.index - 1);
    return range;
  }

 private:
  const CompactRange& start_;
  LevelSink* sink_;
  std::vector<Subtree> nodes_;
  std::uint64_t next_index_;
  bool has_equal_siblings_;
  /// The last node that equalled its left sibling, outside the first pair of its level; or leaf 0.
  Subtree last_repeat_;
};

class ReferenceEngine : public Engine {
 public:
  explicit ReferenceEngine(const Scheme& scheme) : Engine(scheme), hasher_(scheme.hashes.plain()) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    Forest forest(tree, request.sink);
    for (std::uint64_t index = tree.end(); !request.asks_to_stop(); ++index) {
      const std::optional<Digest> leaf = source.next_leaf(hasher_);
      if (!leaf) return {forest.as_range(), StopReason::end_of_source, {"reference"}};
      offer_level(request.sink, {0, index}, {&*leaf, 1});
      if (!request.stops_at_leaves) forest.add_leaf(*leaf);
    }
    return {forest.as_range(), StopReason::asked, {"reference"}};
  }

  [[nodiscard]] Digest fold(const CompactRange& tree) const override {
    std::vector<Subtree> nodes = tree.subtrees();
    if (nodes.empty()) return tree.root();

    // The last node climbs, and takes in each of the others when it reaches that one's level.
    Subtree last = nodes.back();
    for (nodes.pop_back(); !nodes.empty(); ++last.level) {
      if (nodes.back().level == last.level) {
        last.digest = hasher_.node(nodes.back().digest, last.digest);
        nodes.pop_back();
      } else {
        last.digest = scheme().odd_node.parent(last.digest, hasher_);
      }
    }
    return last.digest;
  }

  const Hasher& hasher_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(const Scheme& scheme) {
  return std::make_unique<ReferenceEngine>(scheme);
}

}  // namespace vkmr
