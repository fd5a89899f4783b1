#include "reference/reference_engine.hpp"

#include <array>
#include <vector>

#include "base/error.hpp"
#include "input/decode.hpp"
#include "input/line_error.hpp"
#include "reference/plain_sha256.hpp"

namespace vkmr {
namespace {

using reference::PlainSha256;

/// bitcoin: SHA-256(SHA-256(message)). rfc6962: SHA-256(prefix || message).
class TreeHash : public LeafStream {
 public:
  enum Prefix : std::uint8_t { kLeaf = 0, kNode = 1 };

  TreeHash(SchemeId scheme, Prefix prefix) : scheme_(scheme) {
    if (scheme_ == SchemeId::rfc6962) inner_.add(prefix);
  }

  void update(Bytes piece) override { inner_.add(piece); }

  Digest finish() override {
    if (scheme_ == SchemeId::rfc6962) return inner_.finish();
    PlainSha256 outer;
    outer.add(inner_.finish());
    return outer.finish();
  }

 private:
  SchemeId scheme_;
  PlainSha256 inner_;
};

Digest hash_node(SchemeId scheme, const Digest& left, const Digest& right) {
  TreeHash hash(scheme, TreeHash::kNode);
  hash.update(left);
  hash.update(right);
  return hash.finish();
}

/// The nodes that have no parent yet, from left to right.
class Forest {
 public:
  Forest(const CompactRange& start, TreeObserver* observer)
      : start_(start),
        observer_(observer),
        nodes_(start.subtrees()),
        next_index_(start.end()),
        has_equal_siblings_(start.mutated()) {}

  void add_leaf(const Digest& leaf) {
    if (observer_ != nullptr && observer_->wants_leaves()) {
      observer_->on_leaves(next_index_, {&leaf, 1});
    }
    Subtree node{0, next_index_++, leaf};
    while (node.index % 2 == 1 && !nodes_.empty() && nodes_.back().level == node.level) {
      const std::array siblings{nodes_.back().digest, node.digest};
      nodes_.pop_back();
      if (siblings[0] == siblings[1]) {
        has_equal_siblings_ = true;
        if (node.index > 1) last_repeat_ = node;
      }
      if (observer_ != nullptr) observer_->on_pairs(node.level, node.index - 1, siblings);
      const Digest parent = hash_node(start_.scheme().id(), siblings[0], siblings[1]);
      node = {node.level + 1, node.index / 2, parent};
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
  TreeObserver* observer_;
  std::vector<Subtree> nodes_;
  std::uint64_t next_index_;
  bool has_equal_siblings_;
  /// The last node that equalled its left sibling, outside the first pair of its level; or leaf 0.
  Subtree last_repeat_;
};

/// Reads one line or chunk, which must exist, and returns its leaf unless it is skipped.
class RecordReader {
 public:
  RecordReader(Input& input, SchemeId scheme)
      : input_(input),
        hasher_(input.format(), std::make_unique<TreeHash>(scheme, TreeHash::kLeaf)) {}

  std::optional<Digest> read() {
    if (const auto size = input_.format().chunk_size) {
      read_chunk(*size);
    } else {
      read_line(input_.format().framing());
    }
    pass_on();
    const auto leaf = at_line(input_.tally().lines, [&] { return hasher_.finish(); });
    input_.count({.records = leaf ? 1U : 0U, .lines = 1});
    return leaf;
  }

 private:
  void read_chunk(std::uint64_t size) {
    for (std::uint64_t i = 0; i < size; ++i) {
      const auto byte = next_byte();
      if (!byte) return;
      keep(*byte);
    }
  }

  void read_line(const Framing& framing) {
    while (const auto byte = next_byte()) {
      if (*byte != framing.separator) {
        keep(*byte);
        continue;
      }
      if (framing.drops_cr && !kept_.empty() && kept_.back() == '\r') {
        kept_.pop_back();
        input_.count({.dropped_crs = 1});
      }
      return;
    }
  }

  std::optional<std::uint8_t> next_byte() {
    const Bytes ahead = input_.stream().peek();
    if (ahead.empty()) return std::nullopt;
    input_.stream().skip(1);
    return ahead.front();
  }

  void keep(std::uint8_t byte) {
    if (kept_.size() == 4 * kKiB) pass_on();
    kept_.push_back(byte);
  }

  void pass_on() {
    at_line(input_.tally().lines, [&] { hasher_.feed(kept_); });
    kept_.clear();
  }

  Input& input_;
  LineHasher hasher_;
  /// The last bytes of the record, not yet hashed.
  std::vector<std::uint8_t> kept_;
};

class ReferenceEngine : public Engine {
 public:
  explicit ReferenceEngine(SchemeId scheme) : scheme_(scheme) {}

  RunReport run(Input& input, CompactRange& tree, TreeObserver* observer) override {
    Forest forest(tree, observer);
    while (!input.stream().peek().empty()) {
      if (const auto leaf = RecordReader(input, scheme_).read()) forest.add_leaf(*leaf);
    }
    tree = forest.as_range();
    return {.device = "reference"};
  }

  [[nodiscard]] Digest root(const CompactRange& tree) const override {
    std::vector<Subtree> nodes = tree.subtrees();
    if (nodes.empty()) {
      if (scheme_ == SchemeId::bitcoin) throw InputError("no records");
      return PlainSha256().finish();
    }
    // The last node climbs, and takes in each of the others when it reaches that one's level.
    Subtree last = nodes.back();
    for (nodes.pop_back(); !nodes.empty(); ++last.level) {
      if (nodes.back().level == last.level) {
        last.digest = hash_node(scheme_, nodes.back().digest, last.digest);
        nodes.pop_back();
      } else if (scheme_ == SchemeId::bitcoin) {
        last.digest = hash_node(scheme_, last.digest, last.digest);
      }
    }
    return last.digest;
  }

 private:
  SchemeId scheme_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(SchemeId scheme) {
  return std::make_unique<ReferenceEngine>(scheme);
}

}  // namespace vkmr
