#include "job/merge.hpp"

#include "job/file_kind.hpp"
#include "job/run/states.hpp"

namespace vkmr {

void merge(const MergeRequest& request, Events& events,
           const std::function<void(const BuiltTree&)>& publish) {
  if (request.files.empty()) throw InputError("merge needs a STATE");
  const std::optional<SignedCommit> signed_commit(request.signing);
  OutputTransaction outputs({.state = request.save_state}, events);
  std::vector<NamedState> states;
  states.reserve(request.files.size());
  for (const std::string& file : request.files) {
    // Another run may yet take back what it has saved, and that must not have been signed.
    const bool is_own = request.save_state && os::lead_to_same_name(*request.save_state, file);
    const auto lock = signed_commit && !is_own
                          ? at_place(file, [&] { return os::WriterLock::acquire(file, [] {}); })
                          : std::nullopt;
    states.push_back({file, IdentifiedFile(file).take_state()});
  }

  const SavedState state = merge_states(std::move(states));
  const CompactRange& range = state.range;
  if (range.begin() > 0 && !request.save_state) {
    throw InputError("gap at the start: no state has the {} from index 0",
                     counted(range.begin(), "record"));
  }
  at_place(request.files.front(), [&] {
    require_scheme(range.scheme(), request.scheme);
    if (signed_commit) require_scheme(range.scheme(), &rfc6962_scheme());
  });
  if (request.size.value_or(state.records()) != state.records())
    throw MismatchError("the states have {}, not {}", counted(state.records(), "record"),
                        *request.size);
  refuse_repeated_transactions(state);

  const BuiltTree tree{state, state.records(),
                       range.begin() == 0 ? std::optional(range.root()) : std::nullopt};
  if (request.expected)
    hold_to(*request.expected, tree, {request.scheme != nullptr || request.size});
  if (const auto warning = repeated_tail_warning(tree)) events.warn(*warning);
  if (signed_commit && request.files.size() > 1)
    warn_unless_saved(request.files, OutputPaths{request.save_state}.all(), events);
  if (signed_commit) return signed_commit->run(tree, outputs, events, request.on_checkpoint);
  outputs.commit(state, [&] { publish(tree); });
}

}  // namespace vkmr
