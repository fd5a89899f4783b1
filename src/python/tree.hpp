#pragma once

#include <optional>
#include <thread>

#include "base/task_group.hpp"
#include "job/run/growing_tree.hpp"
#include "python/keywords.hpp"

namespace vkmr::python {

/// What stands behind vkmr.Tree. Python's threads take turns with it.
class Tree {
 public:
  Tree(TreeStart start, const Keywords& keywords, bool keeps_leaves,
       nb::handle progress = nb::none());

  /// A record that is refused at once does the tree no harm.
  void append(nb::handle record);
  /// Takes what vkmr.root() takes. Any failure ends the tree.
  void extend(nb::handle records);

  /// Returns what `ask` makes of the tree so far.
  template <class Ask>
  auto result(const Ask& ask, std::uint64_t least_bytes = 0) {
    const ScopeExit turn = take_turn();
    std::optional<std::decay_t<std::invoke_result_t<Ask, GrowingTree&>>> answer;
    use(std::max(least_bytes, growing_.pending_bytes()),
        [&](GrowingTree& growing) { answer = std::invoke(ask, growing); });
    return std::move(*answer);
  }

  /// Runs `work` as run_work() does. It is for the steps of a call that has its turn.
  void use(std::uint64_t bytes, const std::function<void(GrowingTree&)>& work);

  [[nodiscard]] const Spec& spec() const { return growing_.spec(); }

 private:
  /// Waits until no other thread is using the tree.
  ScopeExit take_turn();
  void add_row(nb::handle row);
  void refuse_options_of_files() const;
  void read_file(const std::string& path);
  void add_rows(nb::handle rows);

  EngineChoice choice_;
  /// An option that was given, and that records in memory would ignore.
  std::string_view option_of_files_;
  /// The call that has given it outlives this tree.
  nb::handle progress_;
  Supervisor supervisor_;
  GrowingTree growing_;
  std::optional<RowTypes> types_;
  /// The thread that is using the tree. The GIL guards this.
  std::optional<std::thread::id> user_;
  /// The engines of the process in which that thread runs.
  EnginePool* engines_ = nullptr;
};

}  // namespace vkmr::python
