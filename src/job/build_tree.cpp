#include "job/build_tree.hpp"

#include <utility>

#include "base/error.hpp"

namespace vkmr {

RunReport append_records(Engine& engine, BatchSource& source, SavedState& state,
                         const RunRequest& request) {
  CompactRange& tree = state.range;
  const std::uint64_t earlier_end = tree.end();
  // The coinbase holds the root of the witness tree, so zeros stand for it there (BIP 141).
  if (state.is_witness_tree() && tree.end() == 0 && source.next_record(tree.scheme().hasher())) {
    const Digest zeros{};
    offer_level(request.sink, {0, 0}, {&zeros, 1});
    tree.append(0, zeros, request.sink);
  }
  RunResult result = engine.run(source, tree, request);
  tree = std::move(result.tree);
  if (tree.end() > earlier_end)
    state.ends_in_short_chunk = state.spec.chunk_size && source.ends_within_record();
  return std::move(result.report);
}

void refuse_repeated_transactions(const SavedState& state) {
  // Only the trees of blocks are in display order.
  if (state.order() == ByteOrder::display && state.range.mutated()) {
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

void refuse_ambiguous_root(const CompactRange& tree, LeafEvidence leaves) {
  if (!tree.scheme().odd_node.is_ambiguous()) return;
  const RepeatedTail tail = tree.repeated_tail();
  if (tail == RepeatedTail::no && leaves != LeafEvidence::may_be_nodes) return;
  throw with_hint(
      MismatchError("the root matches, but in Bitcoin's tree that does not fix the length, and {}",
                    tail == RepeatedTail::no
                        ? "these records of 64 bytes may be the inner nodes of a longer list"
                    : tail == RepeatedTail::yes ? "the last records repeat those before them"
                                                : "the last records may repeat those before them"),
      "check against a line from --tag, which has the number of records, or use --scheme rfc6962 "
      "for new roots; --scheme bitcoin accepts the risk");
}

void refuse_line_without_size(const CompactRange& tree) {
  if (tree.repeated_tail() == RepeatedTail::no) return;
  throw with_hint(
      InputError("the last records repeat those before them, so a shorter file has the same "
                 "root in Bitcoin's tree (CVE-2012-2459)"),
      "use --tag or --scheme rfc6962; --scheme bitcoin prints the line anyway");
}

void expect_root(const Digest& root, std::string_view expected, const SavedState& state) {
  const ByteOrder order = state.order();
  const Digest wanted = parse_typed_digest(expected, order);
  if (wanted == root) return;
  const bool reversed = in_order(wanted, ByteOrder::display) == root;
  throw MismatchError("the root is {}, not {}{}", state.shown(root), state.shown(wanted),
                      reversed ? ", which is the same in the other byte order" : "");
}

}  // namespace vkmr
