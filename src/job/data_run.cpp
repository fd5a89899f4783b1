#include "job/data_run.hpp"

#include "base/stopwatch.hpp"
#include "dataset/named_input.hpp"
#include "job/file_kind.hpp"
#include "job/packed_parts.hpp"
#include "job/run/states.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

DataRequest checked(DataRequest request) {
  Inputs& inputs = request.inputs;
  if (const auto& expected = request.expected) {
    // The options of a resumed state come from that state, and are compared with the tag later.
    if (!request.resume) inputs.spec = expected->with_options(inputs.spec);
    inputs.are_joined = inputs.are_joined || (expected->joins_files && inputs.names.size() > 1);
  }
  if (!inputs.make_one_tree() && (request.resume || !request.outputs.all().empty()))
    throw InputError("--resume, --save-state and --save-tree take one FILE at most, or --concat");
  if (request.resume && request.resume->path == kStandardInput && inputs.include_standard_input())
    throw InputError("standard input cannot hold both the data and what to resume");
  if (request.outputs.tree && !inputs.spec.has("chunk-size")) refuse_saved_trees(inputs.names);
  return request;
}

}  // namespace

HashedData hash_dataset(const Dataset& dataset, const SavedState& start, BuildRequest request,
                        const Context& context) {
  const Stopwatch clock;
  const auto cpu_seconds = context.runs_beside_others() ? os::thread_cpu_seconds : os::cpu_seconds;
  const double cpu_before = cpu_seconds();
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
  if (const auto& failure = data.tree.report.gpu_failure)
    context.events().warn(formatted("warning: {}; the CPU did the work", describe(failure)));
  if (request.rows != nullptr) {
    data.columns = request.rows->types().columns();
    data.totals = request.rows->totals();
  }
  data.wall_seconds = clock.seconds();
  data.cpu_seconds = cpu_seconds() - cpu_before;
  return data;
}

DataRun::DataRun(DataRequest request, const Context& context)
    : request_(checked(std::move(request))), outputs_(request_.outputs, context.events()) {
  const Spec spec =
      request_.resume ? resume(*request_.resume, context) : inputs().spec.with_defaults();
  if (!request_.outputs.all().empty()) require_streaming(spec);
  if (!request_.resume) start_ = new_state(spec, request_.first_index.value_or(0));

  datasets_ = inputs().datasets(spec);
  if (start_.records() > 0 || (request_.expected && request_.expected->tag)) {
    for (Dataset& dataset : datasets_) dataset.origin = SpecOrigin::stored;
  }
  datasets_.front().outputs = request_.outputs.all();
  outputs_.check_writable(start_);
  saved_tree_sink_ = outputs_.begin(resumed_tree_.get(), spec);
}

Spec DataRun::resume(const Resume& from, const Context& context) {
  require_streaming(inputs().spec.unchecked());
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
  request.is_shard = request_.first_index.has_value();
  HashedData data = hash_dataset(dataset, start_, request, context);
  if (request_.expected) {
    at_place(display_name(dataset), [&] {
      hold_to(*request_.expected, data.tree, {inputs().spec.has("scheme"), data.reading.leaves});
    });
  }
  return data;
}

}  // namespace vkmr
