#include "job/run/tree_builder.hpp"

#include <algorithm>
#include <utility>

#include "engines/leaves.hpp"
#include "job/run/states.hpp"

namespace vkmr {

CompactRange reduce_held_leaves(Engine& engine, std::span<Digest> leaves, bool sorts) {
  const Scheme& scheme = engine.scheme();
  if (sorts) sort_digests(leaves);
  if (scheme.shape == Shape::levels || leaves.empty())
    return with_leaves(engine, CompactRange(scheme), leaves);

  // An array is a perfect tree in which the last leaves stand one level higher than the first. With
  // sorted pairs it does not matter that this is its mirror image.
  const std::size_t deepest = 2 * (leaves.size() - std::bit_floor(leaves.size()));
  const CompactRange higher = with_leaves(engine, CompactRange(scheme), leaves.subspan(deepest));
  CompactRange lifted(scheme);
  for (const Subtree& subtree : higher.subtrees()) lifted.append(subtree.level + 1, subtree.digest);
  return with_leaves(engine, lifted, leaves.first(deepest));
}

TreeBuilder::TreeBuilder(EngineGetter engine, SavedState start, const BuildRequest& request)
    : engine_(std::move(engine)), request_(request), built_{std::move(start)} {
  SavedState& state = built_.state;
  if (request.repeats_start) {
    request_.sink = &saved_records_.emplace(state.range, request.sink);
    state.range = CompactRange(state.range.scheme(), state.range.begin());
  } else if (state.spec.holds_all_leaves() && !request.stops_at_leaves) {
    request_.sink = &held_leaves_.emplace();
    request_.stops_at_leaves = true;
  }
  if (!request.prefix_size) return;
  if (held_leaves_ || state.spec.scheme->blocks)
    throw InputError("--prefix needs a tree to which records can be appended, and this is none");
  refuse_shard(state);
  request_.sink = &prefix_.emplace(*request.prefix_size, state.range, request_.sink);
}

void TreeBuilder::append(BatchSource& source) {
  SavedState& state = built_.state;
  CompactRange& tree = state.range;
  const std::uint64_t earlier_end = tree.end();
  const std::shared_ptr<Engine> engine = engine_();
  source.number_rows_from(earlier_end);
  if (request_.rows != nullptr)
    source.on_rows(
        [rows = request_.rows, part = parts_++](const Row& row) { rows->add(row, part); });

  // The coinbase holds the root of the witness tree, so zeros stand for it there (BIP 141).
  if (state.is_witness_tree() && tree.end() == 0 && source.next_record(tree.scheme().hasher())) {
    const Digest zeros{};
    offer_level(request_.sink, {0, 0}, {&zeros, 1});
    tree.append(0, zeros, request_.sink);
  }
  RunResult result = engine->run(
      source, tree, {.sink = request_.sink, .stops_at_leaves = request_.stops_at_leaves});
  tree = std::move(result.tree);
  if (tree.end() > earlier_end) {
    state.short_chunk_size = source.short_chunk_size();
    state.ends_in_short_chunk = state.short_chunk_size > 0;
  }
  built_.report.add(result.report);
}

void TreeBuilder::reduce_held_leaves() {
  const Spec& spec = built_.state.spec;
  const std::span<Digest> leaves = held_leaves_->all();
  if (leaves.size() != built_.state.range.end())
    throw DeviceError("the device did not return every leaf");
  if (request_.keeps_held_tree && !leaves.empty())
    built_.held =
        std::make_shared<HeldTree>(*spec.scheme, leaves, positions_of(leaves, spec.sorts()));

  built_.records = leaves.size();
  built_.state.range = vkmr::reduce_held_leaves(*engine_(), leaves, spec.sorts());
  if (built_.held && built_.held->root() != built_.state.range.root())
    throw DeviceError("the hashes kept for proofs do not lead to the root");
}

BuiltTree TreeBuilder::finish() && {
  const SavedState& state = built_.state;
  built_.records = state.records();
  if (saved_records_) saved_records_->check(state.range);
  if (prefix_) built_.prefix = prefix_->prefix_of(state.range);
  if (held_leaves_) reduce_held_leaves();
  refuse_repeated_transactions(state);
  if (state.range.begin() == 0 && !request_.is_shard) built_.root = engine_()->root(state.range);
  return std::move(built_);
}

}  // namespace vkmr
