#include "job/root.hpp"

namespace vkmr {

Failure find_roots(RootRequest request, const Context& context,
                   const std::function<void(const RootResult&)>& publish) {
  if (request.form == RootForm::tagged_line && request.data.resume)
    throw InputError(
        "--tag cannot go with --resume: its line must name all the data that was hashed");
  const SignatureChecks signatures(request.signatures);
  if (request.checkpoint) request.data.inputs.spec = for_transparency_log(request.data.inputs.spec);
  const std::optional<Checkpoint> checkpoint = signatures.load(request.checkpoint);
  if (checkpoint) signatures.note_if_unchecked(context.events());

  // The line of a file that is only appended to a tree could never be checked against that file.
  const bool is_checkable = !request.data.resume || request.data.resume->skips_saved;
  const bool has_size = request.data.expected && request.data.expected->tag;
  DataRun run(std::move(request.data), context);
  const bool is_named = run.inputs().results_have_names();
  const bool needs_fixed_length = request.form == RootForm::line && is_named && is_checkable &&
                                  !has_size && !run.inputs().spec.has("scheme");

  return for_each_dataset(run.datasets(), context, [&](std::size_t position, Context& own) {
    const Dataset& dataset = run.datasets()[position];
    RootResult result{run.hash(dataset, {}, own), is_named};
    const BuiltTree& tree = result.data.tree;
    at_place(display_name(dataset), [&] {
      if (checkpoint) checkpoint->check_tree(tree.records, tree.root.value());
      if (tree.root && needs_fixed_length) refuse_line_without_size(tree.state.range);
    });
    if (const auto warning = repeated_tail_warning(tree);
        warning && request.form != RootForm::tagged_line)
      own.events().warn(formatted("{}: {}", display_name(dataset), *warning));

    if (needs_fixed_length && result.data.reading.leaves == LeafEvidence::may_be_nodes) {
      own.events().warn(
          formatted("{}: warning: --check will refuse this line, since records of 64 bytes may be "
                    "inner nodes; use --tag",
                    display_name(dataset)));
    }

    own.deliver([&, result = std::move(result)] {
      run.outputs().commit(result.data.tree.state, [&] { publish(result); });
    });
  });
}

}  // namespace vkmr
