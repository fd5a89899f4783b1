#include "engines/reference/reference_engine.hpp"

#include <algorithm>
#include <utility>

#include "base/task_group.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// The one thread that reads cannot keep more threads than this busy.
constexpr unsigned kMostThreads = 32;

/// The nodes that have no parent yet, from left to right.
class Forest {
 public:
  Forest(const CompactRange& start, LevelSink* sink)
      : start_(start),
        sink_(sink),
        nodes_(start.subtrees()),
        next_index_(start.end()),
        has_equal_siblings_(start.mutated()) {}

  /// The node must begin where the last one ends.
  void add(Subtree node) {
    next_index_ = (node.index + 1) << node.level;
    while (node.index % 2 == 1 && !nodes_.empty() && nodes_.back().level == node.level) {
      const std::array siblings{nodes_.back().digest, node.digest};
      nodes_.pop_back();
      if (siblings[0] == siblings[1]) {
        has_equal_siblings_ = true;
        if (node.index > 1) note_repeat(node);
      }
      if (sink_ != nullptr) sink_->on_pairs({node.level, node.index - 1}, siblings);
      const Digest parent = start_.scheme().hashes.plain().node(siblings[0], siblings[1]);
      node = {node.level + 1, node.index / 2, parent};
      offer_level(sink_, {node.level, node.index}, {&parent, 1});
    }
    nodes_.push_back(node);
  }

  void add(const Forest& next) {
    for (const Subtree& node : next.nodes_) add(node);
    has_equal_siblings_ = has_equal_siblings_ || next.has_equal_siblings_;
    if (next.last_repeat_.index > 0) note_repeat(next.last_repeat_);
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
  void note_repeat(const Subtree& node) {
    const auto end_of = [](const Subtree& one) { return (one.index + 1) << one.level; };
    if (end_of(node) >= end_of(last_repeat_)) last_repeat_ = node;
  }

  CompactRange start_;
  LevelSink* sink_;
  std::vector<Subtree> nodes_;
  std::uint64_t next_index_;
  bool has_equal_siblings_;
  /// The last node that equalled its left sibling, not counting the first pair of a level. It is
  /// leaf 0 if there was none.
  Subtree last_repeat_;
};

/// Neighbouring records, copied for one thread to hash.
class RecordList {
 public:
  static constexpr std::size_t kFullBytes = 128 * kKiB;

  [[nodiscard]] std::size_t size() const { return records_.size(); }
  [[nodiscard]] bool is_full() const { return bytes_.size() >= kFullBytes || size() >= 2048; }

  void add(const PlainRecord& record) {
    records_.push_back({bytes_.size(), record.bytes.size(), record.leaf});
    bytes_.insert(bytes_.end(), record.bytes.begin(), record.bytes.end());
  }

  void clear() {
    records_.clear();
    bytes_.clear();
  }

  [[nodiscard]] Digest leaf(std::size_t i, const Hasher& hasher) const {
    const auto& [offset, size, leaf] = records_[i];
    return leaf ? *leaf : hasher.leaf(Bytes(bytes_).subspan(offset, size));
  }

 private:
  struct Record {
    std::size_t offset;
    std::size_t size;
    std::optional<Digest> leaf;
  };

  std::vector<Record> records_;
  std::vector<std::uint8_t> bytes_;
};

class ReferenceEngine : public Engine {
 public:
  ReferenceEngine(const Scheme& scheme, std::optional<unsigned> threads)
      : Engine(scheme), hasher_(scheme.hashes.plain()), threads_(threads) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    // Leaves are shown in order, and before the pairs above them.
    const bool shows_leaves =
        request.sink != nullptr && request.sink->wants(0) && request.sink->needs_leaves_in_order();
    const unsigned threads =
        shows_leaves
            ? 1
            : os::affordable_threads(std::min(
                  request.useful_threads(source, RecordList::kFullBytes, threads_), kMostThreads));
    std::vector<RecordList> lists(std::size_t{2} * threads);
    Forest forest(tree, request.sink);
    std::uint64_t next_index = tree.end();
    std::optional<StopReason> reason;

    run_in_order(threads, lists.size(), [&](std::size_t slot) -> OrderedTask {
      if (reason) return nullptr;
      RecordList& records = lists[slot];
      reason = fill(records, source, request);
      const std::uint64_t first = std::exchange(next_index, next_index + records.size());
      return [&, first] {
        return [&forest, part = hash(records, first, request)] { forest.add(part); };
      };
    });
    return {forest.as_range(), reason.value(), {"reference"}};
  }

  /// Returns the reason to stop if no further records will come.
  std::optional<StopReason> fill(RecordList& records, BatchSource& source,
                                 const RunRequest& request) const {
    for (records.clear(); !records.is_full();) {
      if (request.asks_to_stop()) return StopReason::asked;
      const std::optional<PlainRecord> record = source.next_record(hasher_);
      if (!record) return StopReason::end_of_source;
      records.add(*record);
    }
    return std::nullopt;
  }

  [[nodiscard]] Forest hash(const RecordList& records, std::uint64_t first,
                            const RunRequest& request) const {
    Forest part(CompactRange(scheme(), first), request.sink);
    for (std::size_t i = 0; i < records.size(); ++i) {
      const Digest leaf = records.leaf(i, hasher_);
      offer_level(request.sink, {0, first + i}, {&leaf, 1});
      if (!request.stops_at_leaves) part.add({0, first + i, leaf});
    }
    return part;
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
        last.digest = scheme().odd_node.parent(last.digest, last.level, hasher_);
      }
    }
    return last.digest;
  }

  const Hasher& hasher_;
  std::optional<unsigned> threads_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(const Scheme& scheme,
                                              std::optional<unsigned> threads) {
  return std::make_unique<ReferenceEngine>(scheme, threads);
}

}  // namespace vkmr
