#include "job/states.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/names.hpp"
#include "schemes/table.hpp"
#include "spec/options.hpp"

namespace vkmr {
namespace {

void check_neighbours(const NamedState& left, const NamedState& right) {
  const std::string both = formatted("{} and {}", printable(left.name), printable(right.name));
  const CompactRange& first = left.state.range;
  const CompactRange& second = right.state.range;
  if (first.scheme() != second.scheme()) {
    throw InputError("mixed schemes: {} are {} and {}", both, first.scheme().name,
                     second.scheme().name);
  }
  if (left.state.order != right.state.order) {
    throw MergeError(LeafKind::of_block, both,
                     formatted("mixed byte orders: {} are in {} and {} order", both,
                               order_name(left.state.order), order_name(right.state.order)));
  }
  if (left.state.witness != right.state.witness) {
    throw MergeError(LeafKind::of_witness_tree, both,
                     formatted("mixed trees: only one of {} is a witness tree", both));
  }
  if (first.end() < second.begin()) {
    throw InputError("gap between {}: no state has the {} from index {}", both,
                     counted(second.begin() - first.end(), "record"), first.end());
  }
  if (first.end() > second.begin()) {
    throw InputError("overlap between {}: one has {} from index {}, the other begins at index {}",
                     both, counted(first.end() - first.begin(), "record"), first.begin(),
                     second.begin());
  }
}

}  // namespace

ResumeError::ResumeError(LeafKind differing, bool of_state)
    : InputError("{} of {}, and the {} not", of_state ? "the state is" : "the new records are",
                 differing == LeafKind::of_block ? "a Bitcoin block" : "a witness tree",
                 of_state ? "new records are" : "state is"),
      leaves(differing),
      is_in_state(of_state) {}

void require_streaming(const Scheme& scheme, const Spec& spec) {
  if (!spec.for_scheme(scheme).holds_all_leaves()) return;
  throw InputError(
      "in {}, one more record can move every leaf, so it cannot be built in parts: it has no "
      "states, shards or saved trees",
      scheme.shape == Shape::array ? formatted("the {} scheme", scheme.name) : "a sorted tree");
}

void refuse_untyped_rows(const Scheme& scheme, const Spec& spec) {
  if (scheme.row_encoding == RowEncoding::abi && spec.encoding == Encoding::text &&
      spec.types.empty()) {
    throw InputError(
        "--scheme openzeppelin needs --types, such as address,uint256; or --input hash for "
        "ready-made leaves");
  }
}

SavedState new_state(const Scheme* scheme, const Spec& spec, std::uint64_t first_index) {
  const Scheme& chosen = scheme != nullptr ? *scheme : default_scheme();
  check_spec(spec.for_scheme(chosen));
  refuse_untyped_rows(chosen, spec);
  return {CompactRange(chosen, first_index), byte_order(spec.encoding),
          spec.encoding == Encoding::wtx};
}

void check_resumable(const SavedState& state, const Scheme* scheme, const Spec& spec) {
  const Scheme& saved = state.range.scheme();
  if (scheme != nullptr && *scheme != saved) {
    throw InputError("its scheme is {}, not {}", saved.name, scheme->name);
  }
  if (state.order != byte_order(spec.encoding)) {
    throw ResumeError(LeafKind::of_block, state.order == ByteOrder::display);
  }
  if (state.witness != (spec.encoding == Encoding::wtx)) {
    throw ResumeError(LeafKind::of_witness_tree, state.witness);
  }
  check_spec(spec.for_scheme(saved));
  require_streaming(saved, spec);
}

SavedState merge_states(std::vector<NamedState> states) {
  // An empty shard sorts before the one that begins where it does.
  const auto bounds = [](const NamedState& named) {
    return std::pair(named.state.range.begin(), named.state.range.end());
  };
  std::stable_sort(states.begin(), states.end(),
                   [&](const NamedState& a, const NamedState& b) { return bounds(a) < bounds(b); });
  SavedState merged = states.at(0).state;
  for (std::size_t i = 1; i < states.size(); ++i) {
    check_neighbours(states[i - 1], states[i]);
    const SavedState& next = states[i].state;
    merged.range.append(next.range);
    if (next.range.end() > next.range.begin()) merged.ends_within_record = next.ends_within_record;
  }
  return merged;
}

}  // namespace vkmr
