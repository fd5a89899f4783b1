#include "python/tree.hpp"

#include <chrono>
#include <utility>

#include "base/task_group.hpp"
#include "python/arrays.hpp"
#include "python/records.hpp"

namespace vkmr::python {
namespace {

/// These can be iterated, but not as the records that their user has in mind.
void refuse_false_iterable(nb::handle records) {
  if (nb::isinstance<nb::list>(records) || nb::isinstance<nb::tuple>(records)) return;
  if (bytes_in(records))
    throw nb::type_error(
        "expected many records; put a single one in a list, or give a file as a pathlib.Path");
  if (nb::hasattr(records, "readline"))
    throw nb::type_error(
        "a file's lines would keep their line ends; give the file as a pathlib.Path");
  if (PyAnySet_Check(records.ptr())) throw nb::type_error("a set has no order; sort it first");
}

}  // namespace

Tree::Tree(TreeStart start, const Keywords& keywords, bool keeps_leaves, nb::handle progress)
    : choice_(keywords.engines),
      progress_(progress),
      growing_([this] { return supervisor_.in_view(engines_->engine_for(*spec().scheme)); },
               std::move(start), keeps_leaves) {
  for (const std::string_view word :
       {"header", "columns", "delimiter", "decompress", "chunk-size", "recursive"}) {
    const SpecOption& option = spec_option(word);
    if ((keywords.spec.has(word) || !option.varies_by_input) && option.value_in(spec()))
      option_of_files_ = option.flag();
  }
  if (spec().encoding == Encoding::block) option_of_files_ = "--input block";
  if (!spec().types.empty()) types_.emplace(spec().types);
}

ScopeExit Tree::take_turn() {
  EnginePool& engines = engines_for(choice_);
  while (user_) {
    if (engines_ != &engines) throw InputError("the tree was in use when this process was forked");
    if (user_ == std::this_thread::get_id())
      throw InputError("the tree is in use by this very thread");
    check_signals();
    without_gil([] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
  }
  engines_ = &engines;
  user_ = std::this_thread::get_id();
  return ScopeExit([this] { user_.reset(); });
}

void Tree::use(std::uint64_t bytes, const std::function<void(GrowingTree&)>& work) {
  run_work(supervisor_, bytes, progress_, [&] { work(growing_); });
}

void Tree::refuse_options_of_files() const {
  if (!option_of_files_.empty())
    throw InputError("{} is for files, which are given as a pathlib.Path, and not for records",
                     option_of_files_);
}

void Tree::append(nb::handle record) {
  refuse_options_of_files();
  const ScopeExit turn = take_turn();
  if (types_) return add_row(record);
  RecordGatherer gatherer(*this);
  gatherer.add_object(record);
  gatherer.flush();
}

void Tree::extend(nb::handle records) {
  const ScopeExit turn = take_turn();
  try {
    if (is_path(records)) return read_file(path_in(records));
    refuse_options_of_files();
    refuse_false_iterable(records);
    if (types_) return add_rows(records);
    RecordGatherer gatherer(*this);
    if (!add_array(records, gatherer)) gatherer.add_objects(records);
    gatherer.flush();
  } catch (...) {
    growing_.fail_tree();
    throw;
  }
}

void Tree::read_file(const std::string& path) {
  use(UINT64_MAX, [&](GrowingTree& growing) {
    if (spec().chunk_size && !spec().holds_all_leaves()) refuse_short_chunk(growing.state());
    growing.fail_tree_on_error([&] {
      at_place(path, [&] { growing.read(os::File::open(path), choice_.tuning.threads); });
    });
  });
}

void Tree::add_row(nb::handle row) { growing_.add_row(cells_in(row, types_.value())); }

void Tree::add_rows(nb::handle rows) {
  constexpr std::uint64_t kRowsBetweenPauses = 4096;
  std::uint64_t count = 0;
  for_each_item(rows, [&](nb::handle row) {
    try {
      add_row(row);
    } catch (InputError& error) {
      error.add_place(formatted("row {}", count + 1));
      throw;
    }
    if (++count % kRowsBetweenPauses != 0) return;
    check_signals();
    without_gil([] {});
  });
}

}  // namespace vkmr::python
