#include "job/build_tree.hpp"

#include <utility>

#include "base/error.hpp"

namespace vkmr {

RunReport append_records(Engine& engine, BatchSource& source, SavedState& state,
                         const RunRequest& request) {
  CompactRange& tree = state.range;
  const std::uint64_t earlier_end = tree.end();
  // The coinbase holds the root of the witness tree, so zeros stand for it there (BIP 141).
  if (state.witness && tree.end() == 0 && source.next_record(tree.scheme().hasher())) {
    const Digest zeros{};
    offer_level(request.sink, {0, 0}, {&zeros, 1});
    tree.append(0, zeros, request.sink);
  }
  RunResult result = engine.run(source, tree, request);
  tree = std::move(result.tree);
  if (tree.end() > earlier_end) state.ends_within_record = source.ends_within_record();
  return std::move(result.report);
}

void refuse_repeated_transactions(const SavedState& state) {
  // Only the trees of blocks are in display order.
  if (state.order == ByteOrder::display && state.range.mutated()) {
    throw InputError(
        "two neighbouring transactions, or runs of them, are equal; no valid block has that, "
        "and another list has the same root (CVE-2012-2459)");
  }
}

void refuse_shard(const SavedState& state) {
  if (state.range.begin() > 0) {
    throw InputError("it is a shard from record {}, which has no root until it is merged",
                     state.range.begin());
  }
}

Digest checked_root(const SavedState& state, const Engine* engine) {
  refuse_shard(state);
  refuse_repeated_transactions(state);
  return engine != nullptr ? engine->root(state.range) : state.range.root();
}

void expect_root(const Digest& root, std::string_view expected, const SavedState& state) {
  const ByteOrder order = state.order;
  const Digest wanted = parse_typed_digest(expected, order);
  if (wanted == root) return;
  const bool reversed = in_order(wanted, ByteOrder::display) == root;
  throw MismatchError("the root is {}, not {}{}", state.shown(root), state.shown(wanted),
                      reversed ? ", which is the same in the other byte order" : "");
}

}  // namespace vkmr
