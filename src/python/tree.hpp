#pragma once

#include <optional>
#include <thread>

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

  /// Runs `work` as run_work() does, once no other thread is using the tree.
  void use(std::uint64_t bytes, const std::function<void(GrowingTree&)>& work);

  /// Returns what `ask` makes of the tree so far.
  template <class Ask>
  auto result(const Ask& ask, std::uint64_t least_bytes = 0) {
    wait_for_turn();
    std::optional<std::decay_t<std::invoke_result_t<Ask, GrowingTree&>>> answer;
    use(std::max(least_bytes, growing_.pending_bytes()),
        [&](GrowingTree& growing) { answer = std::invoke(ask, growing); });
    return std::move(*answer);
  }

  [[nodiscard]] const Spec& spec() const { return growing_.spec(); }

 private:
  void wait_for_turn() const;
  void refuse_options_of_files() const;
  void read_file(const std::string& path);
  void add_rows(nb::handle rows);

  EngineChoice choice_;
  EnginePool* engines_ = nullptr;
  /// An option that was given, and that records in memory would ignore.
  std::string_view option_of_files_;
  /// The call that has given it outlives this tree.
  nb::handle progress_;
  Supervisor supervisor_;
  GrowingTree growing_;
  std::optional<RowTypes> types_;
  /// The thread that is using the tree. The GIL guards this.
  std::optional<std::thread::id> user_;
};

}  // namespace vkmr::python
