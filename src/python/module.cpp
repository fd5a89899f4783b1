// The functions and classes of the package vkmr. They convert arguments and results; every rule
// about trees is in job/. __init__.pyi has their types.

#include <nanobind/stl/string.h>

#include "base/task_group.hpp"
#include "job/data_run.hpp"
#include "job/verify_proofs.hpp"
#include "python/records.hpp"
#include "python/tree.hpp"

namespace vkmr::python {
namespace {

using namespace nb::literals;

nb::bytes root_of_path(nb::handle path, DataRequest request, const Keywords& keywords,
                       nb::handle progress) {
  request.inputs.spec = keywords.spec;
  const std::string name = path_in(path);
  Supervisor supervisor;
  const Context context(engines_for(keywords.engines), supervisor);
  Digest root{};
  run_work(supervisor, UINT64_MAX, progress, [&] {
    const BuiltTree tree = hash_path(name, std::move(request), context);
    root = in_order(tree.root.value(), tree.state.order());
  });
  return python_bytes(root);
}

nb::bytes root_of(nb::handle records, nb::handle scheme, nb::handle progress,
                  const nb::kwargs& options) {
  const Keywords keywords(scheme, options);
  if (is_path(records)) return root_of_path(records, {}, keywords, progress);
  Tree tree(TreeStart::empty(keywords.spec), keywords, /*keeps_leaves=*/false, progress);
  tree.extend(records);
  return python_bytes(tree.result(&GrowingTree::root));
}

nb::bytes sum_of(nb::handle path, nb::handle scheme, nb::handle expect, nb::handle save_tree,
                 nb::handle progress, const nb::kwargs& options) {
  DataRequest request{.inputs = {.are_sums = true}, .expected = root_in(expect)};
  if (!save_tree.is_none()) request.outputs.tree = path_in(save_tree);
  return root_of_path(path, std::move(request), Keywords(scheme, options), progress);
}

nb::bytes merged_root(nb::handle states, nb::handle size) {
  const std::uint64_t records = count_in(size).value();
  std::vector<NamedState> all;
  for (const nb::handle state : states) {
    if (!nb::isinstance<SavedState>(state)) refuse_type("a vkmr.State", state);
    all.push_back({formatted("states[{}]", all.size()), nb::cast<SavedState>(state)});
  }
  if (all.empty()) throw InputError("there are no states to merge");
  const SavedState state = merge_states(std::move(all));
  if (state.range.begin() > 0)
    throw InputError("gap at the start: no state has the {} from index 0",
                     counted(state.range.begin(), "record"));
  const Digest root = checked_root(state);
  if (state.records() != records)
    throw MismatchError("the states have {}, not {}", counted(state.records(), "record"), records);
  return python_bytes(in_order(root, state.order()));
}

void trust_record(nb::handle record, Trusted& trusted) {
  if (!trusted.spec.types.empty()) {
    CsvReader reader(trusted.spec.for_given_rows(), {});
    const Cells cells = cells_in(record, RowTypes(trusted.spec.types));
    trusted.record = text_of(at_place("record", [&] { return reader.take_cells(cells).record; }));
    return;
  }
  const nb::object whole =
      PyMemoryView_Check(record.ptr()) ? nb::bytes(record) : nb::borrow(record);
  const std::optional<Bytes> bytes = bytes_in(whole);
  if (!bytes) refuse_type("`types` for a row, or else a record as bytes or str", record);
  trusted.record = text_of(*bytes);
  trusted.record_is_line =
      needs_decoding(trusted.spec.encoding, bytes->size(), nb::isinstance<nb::str>(record));
}

void verify(nb::handle proof, nb::handle root, nb::handle record, nb::handle scheme,
            nb::handle size, nb::handle leaf, nb::handle old_root, nb::handle old_size,
            const nb::kwargs& options) {
  const TrustedRoot anchor = root_in(root).value();
  Trusted trusted{.root = anchor.root,
                  .size = anchor.size_or(count_in(size)),
                  .spec = anchor.with_options(Keywords(scheme, options).spec).with_defaults(),
                  .old_size = count_in(old_size)};
  if (const auto old = root_in(old_root)) {
    trusted.old_root = old->root;
    trusted.old_size = old->size_or(trusted.old_size);
  }
  if (trusted.old_size && !trusted.old_root) throw InputError("`old_size` needs `old_root`");
  if (const auto hash = root_in(leaf)) trusted.leaf = hash->root;
  if (!record.is_none()) trust_record(record, trusted);
  if (trusted.record && trusted.leaf) throw InputError("`record` cannot go with `leaf`");
  if (!trusted.record && !trusted.leaf && !trusted.old_root)
    throw InputError(
        "give `record`, `leaf` or `old_root`, or else a proof of any record would pass");

  const nb::object text =
      bytes_in(proof) ? nb::borrow(proof) : nb::module_::import_("json").attr("dumps")(proof);
  const std::string proofs(text_of(bytes_in(text).value()));
  Supervisor supervisor;
  run_work(supervisor, proofs.size(), nb::none(), [&] {
    const auto stop_if_asked = [&](std::uint64_t, const Proved&, const Claim&) {
      if (supervisor.asks_to_stop()) throw Cancelled();
    };
    verify_proofs(ByteInput(memory_storage(bytes_of(proofs))), std::move(trusted),
                  {.on_proof = stop_if_asked});
  });
}

void start_tree(Tree* tree, nb::handle scheme, const SavedState* resume, nb::handle first_index,
                bool keep_leaves, const nb::kwargs& options) {
  const Keywords keywords(scheme, options);
  const std::optional<std::uint64_t> first = count_in(first_index);
  if (resume != nullptr && first) throw InputError("`first_index` cannot go with `resume`");
  TreeStart start = resume != nullptr ? TreeStart::resumed(*resume, keywords.spec)
                                      : TreeStart::empty(keywords.spec, first.value_or(0));
  const bool is_shard = first || start.state.range.begin() > 0;
  new (tree) Tree(std::move(start), keywords, keep_leaves && !is_shard);
}

Tree* load_tree(nb::handle path, const nb::kwargs& options) {
  const Keywords keywords(nb::none(), options);
  return new Tree(TreeStart::opened(path_in(path), keywords.spec), keywords, /*keeps_leaves=*/true);
}

void add_state(nb::module_& module) {
  nb::class_<SavedState>(
      module, "State",
      "The few hashes that stand for some records, to resume or merge them. It can be pickled.")
      .def(
          "__init__",
          [](SavedState* state, const std::string& text) {
            new (state) SavedState(parse_state(text));
          },
          "text"_a, "Reads what str() or `vkmr --save-state` has written.")
      .def("__str__", format_state)
      .def("__reduce__",
           [](const SavedState& state) {
             return nb::make_tuple(nb::type<SavedState>(), nb::make_tuple(format_state(state)));
           })
      .def_prop_ro(
          "first_index", [](const SavedState& state) { return state.range.begin(); },
          "The index of its first record.")
      .def_prop_ro("records", &SavedState::records, "The number of its records.");
}

void add_tree(nb::module_& module) {
  nb::class_<Tree>(
      module, "Tree",
      "A tree that takes records over many calls, and gives its root and proofs between them.")
      .def("__init__", start_tree, "scheme"_a = nb::none(), nb::kw_only(), "resume"_a = nb::none(),
           "first_index"_a = nb::none(), "keep_leaves"_a = true, "options"_a,
           "Starts empty, from a State, or as a shard that begins at first_index.\n\n"
           "Proofs and saving need keep_leaves, which takes 32 bytes a record.")
      .def_static("load", load_tree, "path"_a, "options"_a,
                  "Opens a saved tree, to prove its records or append more.")
      .def("append", &Tree::append, "record"_a.none(),
           "Appends one record, or with `types` one row as a tuple.")
      .def("extend", &Tree::extend, "records"_a,
           "Appends what root() takes. If this fails, so does every later call on the tree.")
      .def("__len__", [](Tree& tree) { return tree.result(&GrowingTree::size); })
      .def(
          "root", [](Tree& tree) { return python_bytes(tree.result(&GrowingTree::root)); },
          "The root of the records so far.")
      .def(
          "state", [](Tree& tree) { return tree.result(&GrowingTree::state); },
          "The State of the records so far.")
      .def(
          "prove",
          [](Tree& tree, nb::handle index) {
            return tree.result(
                [at = count_in(index).value()](GrowingTree& growing) { return growing.prove(at); });
          },
          "index"_a, "A line of JSON that proves the record at that index, counted from 0.")
      .def(
          "prove_consistency",
          [](Tree& tree, nb::handle old_size) {
            return tree.result([size = count_in(old_size).value()](GrowingTree& growing) {
              return growing.prove_consistency(size);
            });
          },
          "old_size"_a,
          "A line of JSON that proves the first old_size records unchanged, in rfc6962.")
      .def(
          "save",
          [](Tree& tree, nb::handle path) {
            const auto save = [name = path_in(path)](GrowingTree& growing) {
              growing.save(name);
              return true;
            };
            tree.result(save, kMiB);
          },
          "path"_a, "Writes a saved tree, which Tree.load and the vkmr command can read.");
}

void add_functions(nb::module_& module) {
  module.def(
      "root", root_of, "records"_a, "scheme"_a = nb::none(), nb::kw_only(),
      "progress"_a = nb::none(), "options"_a,
      "The Merkle root of the records, as 32 bytes. The default scheme is bitcoin.\n\n"
      "It takes an iterable of bytes or str, an Arrow or NumPy array, rows as tuples with "
      "`types`,\n"
      "or a pathlib.Path, which is read as the vkmr command reads it. Keywords match its flags.");
  module.def("sum", sum_of, "path"_a, "scheme"_a = nb::none(), nb::kw_only(),
             "expect"_a = nb::none(), "save_tree"_a = nb::none(), "progress"_a = nb::none(),
             "options"_a, "The root that `vkmr sum` gives for a file or folder, as 32 bytes.");
  module.def(
      "merge", merged_root, "states"_a, nb::kw_only(), "size"_a,
      "The root of shards, from their states in any order.\n\n"
      "It raises MismatchError unless they have `size` records in all, so none can be missing.");
  module.def("verify", verify, "proof"_a, "root"_a, "record"_a = nb::none(), nb::kw_only(),
             "scheme"_a = nb::none(), "size"_a = nb::none(), "leaf"_a = nb::none(),
             "old_root"_a = nb::none(), "old_size"_a = nb::none(), "options"_a,
             "Raises MismatchError unless the proof shows that the record is in the tree with that "
             "root.\n\n"
             "The root is 32 bytes, hex or a tagged line. A consistency proof needs old_root and "
             "no record.");

  // Pools of workers pickle a function by its name. This module has its own copy of that type.
  const auto name_of = [](nb::handle function) { return nb::getattr(function, "__name__"); };
  nb::module_::import_("copyreg").attr("pickle")(nb::getattr(module, "root").type(),
                                                 nb::cpp_function(name_of));
}

}  // namespace
}  // namespace vkmr::python

NB_MODULE(vkmr, module) {  // NOLINT: the macro is nanobind's.
  using namespace vkmr::python;
  module.doc() = "Merkle roots and proofs of any number of records, on GPU or CPU.";
  module.attr("__version__") = VKMR_VERSION;
  nb::set_leak_warnings(false);
  add_errors(module);
  add_state(module);
  add_tree(module);
  add_functions(module);
}
