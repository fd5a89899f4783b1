#include "job/run/growing_tree.hpp"

#include <utility>

#include "dataset/read_input.hpp"
#include "input/record_source.hpp"

namespace vkmr {

GrowingTree::GrowingTree(std::shared_ptr<Engine> engine, const SavedState& start, const Spec& spec,
                         bool keeps_leaves)
    : engine_(std::move(engine)),
      spec_(spec),
      start_(start.range),
      state_(start),
      store_(keeps_leaves ? std::make_unique<WholeTree>(start_) : nullptr) {}

void GrowingTree::write(Bytes bytes) {
  if (!spec_.types.empty())
    throw InputError("the state is of typed rows, which cannot be written in pieces");
  append_held();
  if (!written_) written_.emplace(spec_);
  written_->push(bytes, appending_to(state_));
}

void GrowingTree::add(Bytes bytes, std::span<const std::size_t> sizes) {
  end_written_input();
  const std::size_t count = held_sizes_.size() + sizes.size();
  if (held_bytes_.size() + bytes.size() + count * sizeof(std::size_t) >= kGatheredBytes) {
    append_held();
    return append_whole(bytes, sizes);
  }
  held_bytes_.insert(held_bytes_.end(), bytes.begin(), bytes.end());
  held_sizes_.insert(held_sizes_.end(), sizes.begin(), sizes.end());
}

void GrowingTree::read(os::File file) {
  append_held();
  end_written_input();
  read_input(ByteInput(std::move(file)), spec_, appending_to(state_));
}

SavedState GrowingTree::state() {
  fail_tree_on_error([&] {
    append_held();
    if (written_) written_->flush(appending_to(state_));
  });
  // The store gets the leaf of an unfinished record too. The finished record's leaf replaces it.
  SavedState so_far = state_;
  if (written_) PushedBytes(*written_).finish(appending_to(so_far));
  refuse_repeated_transactions(so_far);
  return so_far;
}

InclusionProof GrowingTree::prove(std::uint64_t index) {
  const CompactRange tree = provable_tree();
  check_not_resumed("index", index, start_);
  check_in_tree(index, tree.end());
  return paths_through(tree, [this](NodeId id) { return nodes_(id); })(index);
}

ConsistencyProof GrowingTree::prove_consistency(std::uint64_t old_size) {
  const CompactRange tree = provable_tree();
  check_consistency_request(start_, old_size);
  return vkmr::prove_consistency(
      tree, [this](NodeId id) { return nodes_(id); }, old_size);
}

CompactRange GrowingTree::provable_tree() {
  if (!store_)
    throw InputError("this tree was made without keeping its leaves, so it has no proofs");
  check_whole_tree(start_);
  return state().range;
}

void GrowingTree::fail_tree_on_error(const std::function<void()>& action) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    action();
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

RecordConsumer GrowingTree::appending_to(SavedState& state) {
  return [this, &state](BatchSource& source) {
    if (store_) nodes_ = store_->nodes();
    TreeBuilder builder([&] { return engine_; }, state, {.sink = store_.get()});
    builder.append(source);
    state = builder.state();
  };
}

void GrowingTree::end_written_input() {
  if (written_) written_->finish(appending_to(state_));
  written_.reset();
}

void GrowingTree::append_whole(Bytes bytes, std::span<const std::size_t> sizes) {
  RecordSource source(bytes, sizes, spec_.encoding);
  // An error then gives the record's number in the tree.
  source.count_outside_batches({.lines = state_.range.end()});
  appending_to(state_)(source);
}

void GrowingTree::append_held() {
  if (held_sizes_.empty()) return;
  append_whole(held_bytes_, held_sizes_);
  held_bytes_.clear();
  held_sizes_.clear();
}

}  // namespace vkmr
