#include "job/root.hpp"

#include <algorithm>
#include <utility>

#include "os/file_common.hpp"
#include "os/folder.hpp"

namespace vkmr {
namespace {

using DatasetRun = std::function<Failure(std::span<const Dataset>)>;

/// For schemes that have only the trees of single files. A folder stands for each of its files.
class SeparateFiles final : private FileSink {
 public:
  SeparateFiles(const Context& context, const DatasetRun& run) : context_(context), run_(run) {}

  Failure run_all(std::span<const Dataset> datasets) {
    for (const Dataset& dataset : datasets) {
      if (!dataset.spec.lists_folders) {
        add(dataset);
        continue;
      }
      folder_ = &dataset;
      try {
        read_folder_files(dataset.names.front(), dataset.spec, context_, *this,
                          FolderFiles::only_listed);
      } catch (const InputError& error) {
        run_waiting();
        context_.events().fail(error);
        gravest_ = std::max(gravest_, Failure(error.kind()));
      }
    }
    run_waiting();
    return gravest_;
  }

 private:
  void on_count(std::uint64_t files) override {
    if (files == 0) throw InputError("the folder has no files");
  }
  void on_leaves(std::span<const Digest> /*leaves*/) override {}
  void on_file(const FolderFile& file) override {
    const std::string name = os::path_below(folder_->names.front(), file.path);
    if (file.size > 0 || *folder_->spec.scheme != bittorrent_scheme())
      return add({{name}, folder_->spec.for_one_file()});
    context_.events().note(
        formatted("{}: left out, since a torrent has no root for an empty file", printable(name)));
  }

  void add(Dataset dataset) {
    // So that a folder of any size takes little memory.
    constexpr std::size_t kFilesAtOnce = 16384;
    waiting_.push_back(std::move(dataset));
    if (waiting_.size() == kFilesAtOnce) run_waiting();
  }

  void run_waiting() { gravest_ = std::max(gravest_, run_(std::exchange(waiting_, {}))); }

  const Context& context_;
  const DatasetRun& run_;
  const Dataset* folder_ = nullptr;
  std::vector<Dataset> waiting_;
  Failure gravest_;
};

std::uint64_t expected_prefix_size(const DataRequest& data,
                                   const std::optional<Checkpoint>& checkpoint) {
  if (checkpoint) return within(checkpoint->size, 0, kMaxLeaves);
  if (!data.expected) throw InputError("--prefix needs --checkpoint, --expect or --check");
  return prefix_size_of(*data.expected);
}

/// A saved tree or state may have been signed before, so the run must extend it.
void keep_to_one_history(DataRequest& data, const Signing& signing, Events& events) {
  if (!data.inputs.make_one_tree()) throw InputError("--sign takes one FILE at most, or --concat");
  if (data.inputs.include_standard_input() &&
      os::status_at(signing.key_file).id == os::status_of(os::File::standard_input()).id)
    throw InputError("standard input cannot hold both the key and the data");
  const std::vector<std::string> outputs = data.outputs.all();
  if (!data.resume && !outputs.empty()) {
    data.outputs.created = outputs.back();
    data.resume = {outputs.back(), /*skips_saved=*/true};
  }
  if (data.resume) warn_unless_saved(std::span(&data.resume->path, 1), outputs, events);
}

}  // namespace

Failure find_roots(RootRequest request, const Context& context,
                   const std::function<void(const RootResult&)>& publish) {
  // The line of a file that is only appended to a tree could never be checked against that file.
  const bool is_checkable = !request.data.resume || request.data.resume->skips_saved;
  if (request.form == RootForm::tagged_line && !is_checkable)
    throw InputError(
        "--tag cannot go with --resume without --skip-saved: its line must name all the data");
  const SignatureChecks signatures(request.signatures);
  const std::optional<SignedCommit> signed_commit(request.signing);
  if (request.checkpoint || request.signing)
    request.data.inputs.spec = for_transparency_log(request.data.inputs.spec);
  const std::optional<Checkpoint> checkpoint = signatures.load(request.checkpoint);
  if (checkpoint) signatures.note_if_unchecked(context.events());

  if (request.checks_prefix)
    request.data.prefix_size = expected_prefix_size(request.data, checkpoint);
  if (request.signing) keep_to_one_history(request.data, *request.signing, context.events());

  const bool has_size = request.data.expected && request.data.expected->tag;
  const bool may_create = request.data.outputs.created.has_value();
  DataRun run(std::move(request.data), context);
  if (request.signing && may_create && run.start().records() == 0)
    context.events().warn("no records were saved before, so this begins a new log");
  const bool is_named = run.inputs().results_have_names();
  const bool needs_fixed_length = request.form == RootForm::line && is_named && is_checkable &&
                                  !has_size && !run.inputs().spec.has("scheme");

  const auto find_root = [&](const Dataset& dataset, const Context& own) {
    RootResult result{run.hash(dataset, {}, own), is_named, dataset.spec};
    const BuiltTree& tree = result.data.tree;
    if (checkpoint) {
      check_tree_or_prefix(tree, display_name(dataset), own.events(), [&](const BuiltTree& held) {
        checkpoint->check_tree(held.records, held.root.value());
      });
    }
    at_place(display_name(dataset), [&] {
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

    own.deliver([&, result = std::move(result)]() mutable {
      if (!signed_commit)
        return run.outputs().commit(result.data.tree.state, [&] { publish(result); });
      signed_commit->run(result.data.tree, run.outputs(), context.events(), [&](std::string text) {
        result.checkpoint = std::move(text);
        publish(result);
      });
    });
  };
  const DatasetRun find_all = [&](std::span<const Dataset> datasets) {
    return for_each_dataset(datasets, context, [&](std::size_t position, Context& own) {
      find_root(datasets[position], own);
    });
  };
  if (!run.start().spec.scheme->blocks) return find_all(run.datasets());
  return SeparateFiles(context, find_all).run_all(run.datasets());
}

}  // namespace vkmr
