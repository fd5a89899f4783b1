#include "job/data_run.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"
#include "dataset/named_input.hpp"
#include "dataset/verity_tree.hpp"
#include "job/file_kind.hpp"
#include "job/other_recipes.hpp"
#include "job/packed_parts.hpp"
#include "job/run/states.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

DataRequest checked(DataRequest request) {
  Inputs& inputs = request.inputs;
  // A tagged line has all the options, and says whether it is of a folder.
  if (request.expected && request.expected->tag) inputs.are_sums = false;
  if (inputs.are_sums) {
    const auto is_folder = [](const std::string& name) {
      return is_of_kind(name, os::EntryKind::folder);
    };
    inputs.spec = inputs.spec.for_sums();
    if (std::none_of(inputs.names.begin(), inputs.names.end(), is_folder))
      inputs.spec = GivenSpec(inputs.spec.completed().for_one_file());
  }
  if (const auto& expected = request.expected) {
    // The options of a resumed state come from that state, and are compared with the tag later.
    if (!request.resume) inputs.spec = expected->with_options(inputs.spec);
    inputs.are_joined = inputs.are_joined || (expected->joins_files && inputs.names.size() > 1);
  }
  if (!inputs.make_one_tree() && (request.resume || !request.outputs.all().empty()))
    throw InputError("--resume, --save-state and --save-tree take one FILE at most, or --concat");
  if (request.resume && request.resume->path == kStandardInput && inputs.include_standard_input())
    throw InputError("standard input cannot hold both the data and what to resume");
  for (const std::string& output : request.outputs.all()) {
    for (const std::string& name : inputs.names) {
      if (name != kStandardInput && os::lead_to_same_name(name, output))
        throw InputError("{}: it is this run's input, so it is not replaced", printable(output));
    }
  }
  if (request.outputs.tree && !inputs.spec.has("chunk-size")) refuse_saved_trees(inputs.names);
  if (const Scheme* scheme = inputs.spec.scheme(); scheme != nullptr && scheme->blocks) {
    const Spec spec = inputs.spec.with_defaults();
    if (request.outputs.state || request.resume ||
        (request.outputs.tree && scheme->verity() == Verity::none))
      require_streaming(spec);
    if (spec.lists_folders && (request.outputs.tree || request.expected || inputs.are_joined))
      scheme->require_records("root for a whole folder");
  }
  return request;
}

/// The sources of a verity tree are those of its levels, so only the input's bytes are taken.
HashedData hash_verity(const Dataset& dataset, const SavedState& start, const Context& context,
                       VerityFile* hash_file) {
  VerityTree tree;
  const Reading reading = read_records(dataset, context, [&](BatchSource& source) {
    tree = build_verity_tree(dynamic_cast<LineSource&>(source).input(), dataset.spec,
                             *context.engine_for(*dataset.spec.scheme), hash_file);
  });
  return {{start, tree.blocks, tree.root, tree.report}, dataset.names, reading};
}

HashedData hash_records(const Dataset& dataset, const SavedState& start, BuildRequest request,
                        const Context& context) {
  std::optional<RowLedger> own_rows;
  if (request.rows == nullptr && !dataset.spec.types.empty())
    request.rows = &own_rows.emplace(dataset.spec.types, 0);

  TreeBuilder builder([&] { return context.engine_for(*dataset.spec.scheme); }, start, request);
  bool is_first_part = true;
  const Reading reading = read_leaves_or_records(dataset, context, [&](BatchSource& source) {
    if (std::exchange(is_first_part, false) && !request.repeats_start && source.remaining() != 0)
      at_place("what it is appended to", [&] { refuse_short_chunk(start); });
    builder.append(source);
  });
  if (own_rows) warn_about_rows(*own_rows, dataset, context.events());

  HashedData data{at_place(display_name(dataset), [&] { return std::move(builder).finish(); }),
                  dataset.names, reading};
  if (request.rows != nullptr) data.totals = request.rows->totals();
  return data;
}

}  // namespace

HashedData hash_dataset(const Dataset& dataset, const SavedState& start, BuildRequest request,
                        const Context& context, VerityFile* verity_file) {
  const Stopwatch clock;
  const auto cpu_seconds = context.runs_beside_others() ? os::thread_cpu_seconds : os::cpu_seconds;
  const double cpu_before = cpu_seconds();
  const Scheme& scheme = *dataset.spec.scheme;
  if (dataset.spec.lists_folders)
    at_place(display_name(dataset), [&] { scheme.require_records("root for a whole folder"); });
  HashedData data = scheme.verity() == Verity::none
                        ? hash_records(dataset, start, request, context)
                        : hash_verity(dataset, start, context, verity_file);
  data.tree.report.add(data.reading.report);
  if (const auto& failure = data.tree.report.gpu_failure)
    context.events().warn(formatted("warning: {}; the CPU did the work", describe(failure)));
  data.wall_seconds = clock.seconds();
  data.cpu_seconds = cpu_seconds() - cpu_before;
  return data;
}

DataRun::DataRun(DataRequest request, const Context& context)
    : request_(checked(std::move(request))),
      outputs_(request_.outputs, context.events(), request_.inputs.spec.completed()) {
  if (outputs_.has_created()) {
    request_.resume.reset();
    request_ = checked(std::move(request_));
  }
  const Spec spec =
      request_.resume ? resume(*request_.resume, context) : inputs().spec.with_defaults();
  if (!request_.outputs.all().empty() && verity_file_ == nullptr) require_streaming(spec);
  if (!request_.resume) start_ = new_state(spec, request_.first_index.value_or(0));

  datasets_ = inputs().datasets(spec);
  if (start_.records() > 0 || (request_.expected && request_.expected->tag)) {
    for (Dataset& dataset : datasets_) dataset.origin = SpecOrigin::stored;
  }
  datasets_.front().outputs = request_.outputs.all();
  outputs_.check_writable(start_);
  saved_tree_sink_ = outputs_.begin(resumed_tree_.get(), spec);
  const bool reads_all = !request_.resume || request_.resume->skips_saved;
  if (spec.lists_folders && inputs().names.size() == 1 && reads_all)
    datasets_.front().file_sink = outputs_.begin_manifest();
}

Spec DataRun::resume(const Resume& from, const Context& context) {
  require_streaming(inputs().spec.unchecked());
  if (!request_.outputs.all().empty() && is_of_kind(from.path, os::EntryKind::missing))
    throw with_hint(InputError("{}: cannot open: No such file or directory", printable(from.path)),
                    "--create starts it");
  IdentifiedFile file(from.path);
  if (file.kind() == FileKind::saved_tree) resumed_tree_ = file.take_saved_tree();
  start_ = resumed_tree_ ? resumed_tree_->state() : file.take_state();
  GivenSpec given = inputs().spec;
  if (!start_.knows_options && request_.expected && request_.expected->tag) {
    given = request_.expected->with_options(given);
  } else if (!start_.knows_options && start_.records() > 0) {
    context.events().note(formatted("{}: it does not have its options, so give the same as before",
                                    printable(from.path)));
  }

  return at_place(from.path, [&] {
    // Either guess could give a wrong root.
    if (start_.spec.header_lines > 0 && !given.has("header") && !from.skips_saved) {
      throw InputError(
          "it was saved with --header {0}; say whether the new input has one too, by --header {0} "
          "or --header 0",
          start_.spec.header_lines);
    }
    // A tree that is extended in place keeps its options, even if it has no records yet.
    Spec spec = resumed_tree_ ? given.continuing(start_.spec) : continue_state(start_, given);
    if (spec.lists_folders && inputs().names.empty())
      throw InputError("it was saved with -r, so it needs a FOLDER");
    if (request_.outputs.tree && !resumed_tree_ && start_.range.end() > 0)
      throw InputError("it is a state, which has no leaves for --save-tree; resume a saved tree");
    if (!request_.outputs.state) refuse_shard(start_);
    return spec;
  });
}

HashedData DataRun::hash(const Dataset& dataset, BuildRequest request,
                         const Context& context) const {
  if (request.sink == nullptr) request.sink = saved_tree_sink_;
  request.repeats_start = request_.resume && request_.resume->skips_saved;
  request.prefix_size = request_.prefix_size;
  request.is_shard = request_.first_index.has_value();
  // Among sums, files and folders have different options.
  HashedData data = hash_dataset(
      dataset,
      dataset.spec.lists_folders == start_.spec.lists_folders ? start_ : new_state(dataset.spec),
      request, context, verity_file_);
  if (!request_.expected) return data;
  check_tree_or_prefix(
      data.tree, display_name(dataset), context.events(), [&](const BuiltTree& tree) {
        try {
          hold_to(*request_.expected, tree, {inputs().spec.has("scheme"), data.reading.leaves});
        } catch (WrongRootError& error) {
          if (!request_.resume && !request_.prefix_size)
            error.set_hint(options_with_root(request_.expected->root, dataset, data, context));
          throw;
        }
      });
  return data;
}

BuiltTree hash_path(const std::string& path, DataRequest request, const Context& context) {
  request.inputs.names = {path == kStandardInput ? "./-" : path};
  DataRun run(std::move(request), context);
  BuiltTree tree = run.hash(run.datasets().front(), {}, context).tree;
  run.outputs().commit(tree.state, nullptr);
  return tree;
}

}  // namespace vkmr
