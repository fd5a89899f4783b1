// The functions of vkmr.h. They convert arguments and results; every rule is in job/.

#include "vkmr.h"

#include "api/boundary.hpp"
#include "api/options.hpp"
#include "base/task_group.hpp"
#include "job/data_run.hpp"
#include "job/supervisor.hpp"
#include "job/verify_proofs.hpp"

using namespace vkmr;
using namespace vkmr::api;

struct vkmr_context {
  EnginePool engines;
  Supervisor::OnProgress on_progress;
};

struct vkmr_tree {
  vkmr_tree(vkmr_context& context, TreeStart start, bool keeps_leaves)
      : engine(context.engines.engine_for(*start.spec.scheme)),
        threads(context.engines.choice().tuning.threads),
        on_progress(context.on_progress),
        records([this] { return supervisor.in_view(engine); }, std::move(start), keeps_leaves) {}

  /// Only work on many bytes is worth a report.
  void run(std::uint64_t bytes, const std::function<void()>& work) {
    bytes < kGatheredBytes ? work() : supervisor.run(on_progress, work);
  }

  std::shared_ptr<Engine> engine;
  std::optional<unsigned> threads;
  Supervisor::OnProgress on_progress;
  Supervisor supervisor;
  GrowingTree records;
  /// What was last handed out.
  std::string text;
};

namespace {

Supervisor::OnProgress progress_in(const vkmr_context_options& options) {
  if (options.progress == nullptr) return nullptr;
  return [report = options.progress, user = options.user](const ReadProgress& progress) {
    if (report(user, progress.done, progress.total.value_or(0)) != 0) throw Cancelled();
  };
}

/// For a call that makes a tree.
template <class Start>
vkmr_status making(vkmr_context* context, vkmr_tree** tree, const Start& start) {
  return guarded([&] {
    required(tree, "tree") = nullptr;
    bool keeps_leaves = false;
    TreeStart found = start(keeps_leaves);
    *tree = new vkmr_tree(required(context, "context"), std::move(found), keeps_leaves);
  });
}

/// For a call that appends. Even a bad argument loses records, and so must end the tree.
template <class Append>
vkmr_status appending(vkmr_tree* tree, const Append& append) {
  return guarded([&] { required(tree, "tree").records.fail_tree_on_error(append); });
}

/// For a call that hands out a text.
template <class Write>
vkmr_status giving_text(vkmr_tree* tree, const char** text, const Write& write) {
  return guarded([&] {
    required(text, "text") = nullptr;
    GrowingTree& records = required(tree, "tree").records;
    tree->run(records.pending_bytes(), [&] { tree->text = write(records); });
    *text = tree->text.c_str();
  });
}

void give_root(const Digest& digest, std::uint64_t size, std::uint8_t* root,
               std::uint64_t* records) {
  std::copy(digest.begin(), digest.end(), root);
  if (records != nullptr) *records = size;
}

}  // namespace

const char* vkmr_message() { return last_message(); }

const char* vkmr_version() { return VKMR_VERSION; }

vkmr_status vkmr_context_new(const vkmr_context_options* options, vkmr_context** context) {
  return guarded([&] {
    required(context, "context") = nullptr;
    const vkmr_context_options known = read_struct(options, kFirstContextOptions);
    *context = new vkmr_context{EnginePool(choice_in(known)), progress_in(known)};
  });
}

void vkmr_context_free(vkmr_context* context) {
  guarded([&] { delete context; });
}

vkmr_status vkmr_tree_new(vkmr_context* context, const vkmr_tree_options* options,
                          vkmr_tree** tree) {
  return making(context, tree, [&](bool& keeps_leaves) {
    const vkmr_tree_options known = read_struct(options, kFirstTreeOptions);
    keeps_leaves = (known.flags & VKMR_KEEP_LEAVES) != 0;
    return start_in(known);
  });
}

vkmr_status vkmr_tree_open(vkmr_context* context, const char* path, vkmr_tree** tree) {
  return making(context, tree, [&](bool& keeps_leaves) {
    keeps_leaves = true;
    return TreeStart::opened(&required(path, "path"));
  });
}

vkmr_status vkmr_tree_merge(vkmr_context* context, const char* const* states, size_t count,
                            vkmr_tree** tree) {
  return making(context, tree, [&](bool& /*keeps_leaves*/) {
    if (count == 0) throw InputError("there are no states to merge");
    std::vector<NamedState> all;
    for (const char* text : std::span(&required(states, "states"), count)) {
      const std::string name = formatted("states[{}]", all.size());
      all.push_back({name, at_place(name, [&] { return parse_state(&required(text, name)); })});
    }
    SavedState state = merge_states(std::move(all));
    // States of earlier releases do not know their options, and that must stay so.
    return state.knows_options ? TreeStart::resumed(state, {}) : TreeStart{state, state.spec};
  });
}

void vkmr_tree_free(vkmr_tree* tree) {
  guarded([&] { delete tree; });
}

vkmr_status vkmr_tree_write(vkmr_tree* tree, const void* bytes, size_t size) {
  return appending(
      tree, [&] { tree->run(size, [&] { tree->records.write(bytes_at(bytes, size, "bytes")); }); });
}

vkmr_status vkmr_tree_add(vkmr_tree* tree, const void* records, const size_t* sizes, size_t count) {
  return appending(tree, [&] {
    const std::span all_sizes(count > 0 ? &required(sizes, "sizes") : nullptr, count);
    std::size_t total = 0;
    for (const std::size_t size : all_sizes) {
      if (size > SIZE_MAX - total) throw InputError("`sizes` add up to more than memory can hold");
      total += size;
    }
    tree->run(total, [&] { tree->records.add(bytes_at(records, total, "records"), all_sizes); });
  });
}

vkmr_status vkmr_tree_read(vkmr_tree* tree, int descriptor) {
  return appending(tree, [&] {
    tree->run(UINT64_MAX, [&] { tree->records.read(os::File::borrow(descriptor), tree->threads); });
  });
}

vkmr_status vkmr_tree_root(vkmr_tree* tree, uint8_t root[32], uint64_t* records) {
  return guarded([&] {
    required(root, "root");
    GrowingTree& growing = required(tree, "tree").records;
    Digest digest{};
    tree->run(growing.pending_bytes(), [&] { digest = growing.root(); });
    give_root(digest, growing.size(), root, records);
  });
}

vkmr_status vkmr_tree_state(vkmr_tree* tree, const char** text) {
  return giving_text(tree, text,
                     [](GrowingTree& growing) { return format_state(growing.state()); });
}

vkmr_status vkmr_tree_prove(vkmr_tree* tree, uint64_t index, const char** json) {
  return giving_text(tree, json, [&](GrowingTree& growing) { return growing.prove(index); });
}

vkmr_status vkmr_tree_prove_consistency(vkmr_tree* tree, uint64_t old_size, const char** json) {
  return giving_text(tree, json,
                     [&](GrowingTree& growing) { return growing.prove_consistency(old_size); });
}

vkmr_status vkmr_tree_save(vkmr_tree* tree, const char* path) {
  return guarded([&] { required(tree, "tree").records.save(&required(path, "path")); });
}

vkmr_status vkmr_path_root(vkmr_context* context, const char* path, const char* spec,
                           const char* tree_path, uint8_t root[32], uint64_t* records) {
  return guarded([&] {
    required(root, "root");
    DataRequest request{.inputs = {.are_sums = spec == nullptr}};
    if (spec != nullptr) request.inputs.spec = words_in(spec).spec;
    if (tree_path != nullptr) request.outputs.tree = tree_path;
    std::optional<BuiltTree> tree;
    Supervisor supervisor;
    supervisor.run(required(context, "context").on_progress, [&] {
      tree = hash_path(&required(path, "path"), request, Context(context->engines, supervisor));
    });
    give_root(in_order(tree->root.value(), tree->state.order()), tree->records, root, records);
  });
}

vkmr_status vkmr_verify(const char* proofs, size_t size, const vkmr_trusted* trusted) {
  return guarded([&] {
    const vkmr_trusted known = read_struct(&required(trusted, "trusted"), kFirstTrusted);
    verify_proofs(ByteInput(memory_storage(bytes_at(proofs, size, "proofs"))), trusted_in(known),
                  {});
  });
}
