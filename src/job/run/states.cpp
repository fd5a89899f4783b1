#include "job/run/states.hpp"

#include <algorithm>
#include <utility>

namespace vkmr {
namespace {

/// Whether the state's options bind the records around it.
bool has_binding_options(const SavedState& state) {
  return state.knows_options && state.records() > 0;
}

/// All that a state says of its leaves if it does not know its options.
std::string_view kind_of_leaves(const Spec& spec) {
  if (spec.encoding == Encoding::wtx) return "with --input wtx";
  return describes_block(spec.encoding) ? "with --input txid, tx or block"
                                        : "without --input txid, tx, wtx or block";
}

void check_same_options(const NamedState& left, const NamedState& right) {
  const Spec& first = left.state.spec;
  const Spec& second = right.state.spec;
  const auto refuse = [&](std::string_view of_first, std::string_view of_second) {
    throw InputError("mixed options: {} was saved {}, and {} {}", printable(left.name), of_first,
                     printable(right.name), of_second);
  };
  if (left.state.records() == 0 || right.state.records() == 0) return;
  if (left.state.knows_options && right.state.knows_options) {
    if (const SpecOption* option = first_difference(first, second))
      refuse(describe_option(*option, first), describe_option(*option, second));
  } else if (kind_of_leaves(first) != kind_of_leaves(second)) {
    refuse(kind_of_leaves(first), kind_of_leaves(second));
  }
}

void check_neighbours(const NamedState& left, const NamedState& right) {
  const std::string both = formatted("{} and {}", printable(left.name), printable(right.name));
  const CompactRange& first = left.state.range;
  const CompactRange& second = right.state.range;
  if (first.scheme() != second.scheme()) {
    throw InputError("mixed schemes: {} are {} and {}", both, first.scheme().name,
                     second.scheme().name);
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

void require_streaming(const Spec& spec) {
  spec.scheme->require_records("states, shards or saved trees");
  if (!spec.holds_all_leaves()) return;
  throw InputError(
      "in {}, one more record can move every leaf, so it cannot be built in parts: it has no "
      "states, shards or saved trees",
      spec.scheme->shape == Shape::array ? formatted("the {} scheme", spec.scheme->name)
                                         : "a sorted tree");
}

SavedState new_state(const Spec& spec, std::uint64_t first_index) {
  check_spec(spec);
  if (spec.scheme->row_encoding == RowEncoding::abi && spec.encoding == Encoding::text &&
      spec.types.empty()) {
    throw InputError(
        "--scheme openzeppelin needs --types, such as address,uint256; or --input hash for "
        "ready-made leaves");
  }
  return SavedState::empty(spec, first_index);
}

Spec continue_state(SavedState& state, const GivenSpec& given) {
  if (has_binding_options(state)) return given.continuing(state.spec);

  const Scheme& scheme = state.range.scheme();
  require_scheme(scheme, given.scheme());
  Spec spec = given.replacing(state.knows_options ? state.spec : Spec{.scheme = &scheme});
  require_streaming(spec);
  if (state.records() > 0 && kind_of_leaves(state.spec) != kind_of_leaves(spec))
    throw InputError("it was saved {}, and must be resumed so", kind_of_leaves(state.spec));
  state.spec = spec;
  state.knows_options = true;
  state.log = {};
  return spec;
}

void refuse_short_chunk(const SavedState& state) {
  if (state.ends_in_short_chunk) {
    throw InputError(
        "its last chunk is short, so more chunks after it would give a root that no file has");
  }
}

void refuse_repeated_transactions(const SavedState& state) {
  if (describes_block(state.spec.encoding) && state.range.mutated()) {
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

SavedState merge_states(std::vector<NamedState> states) {
  // An empty shard sorts before the one that begins where it does.
  const auto bounds = [](const NamedState& named) {
    return std::pair(named.state.range.begin(), named.state.range.end());
  };
  std::stable_sort(states.begin(), states.end(),
                   [&](const NamedState& a, const NamedState& b) { return bounds(a) < bounds(b); });

  CompactRange range = states.at(0).state.range;
  // The state that says most about the options so far, and the last that has records.
  const NamedState* model = states.data();
  const NamedState* last = model;
  for (std::size_t i = 1; i < states.size(); ++i) {
    const NamedState& next = states[i];
    check_neighbours(states[i - 1], next);
    check_same_options(*model, next);
    range.append(next.state.range);
    if (next.state.records() == 0) continue;
    at_place(last->name, [&] { refuse_short_chunk(last->state); });
    last = &next;
    if (!has_binding_options(model->state)) model = &next;
  }
  return {range,
          model->state.spec,
          model->state.knows_options,
          last->state.ends_in_short_chunk,
          0,
          last == states.data() ? last->state.log : AuditedLog()};
}

}  // namespace vkmr
