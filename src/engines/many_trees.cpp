#include "engines/many_trees.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/task_group.hpp"

namespace vkmr {
namespace {

/// Up to this size a tree is too small to share out among threads.
constexpr std::uint64_t kSmallTree = 512 * kKiB;
/// From this size on a tree keeps all threads busy, and may be worth a GPU of its own.
constexpr std::uint64_t kLargeTree = 32 * kMiB;
/// At most this many finished trees wait for an earlier tree that takes long.
constexpr std::size_t kMostHeldTrees = 4096;

/// Tells another engine that each run is one of several.
class EngineBesideOthers : public Engine {
 public:
  explicit EngineBesideOthers(std::shared_ptr<Engine> engine)
      : Engine(engine->scheme()), engine_(std::move(engine)) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    RunRequest beside_others = request;
    beside_others.runs_beside_others = true;
    return engine_->run(source, tree, beside_others);
  }
  [[nodiscard]] Digest fold(const CompactRange& tree) const override { return engine_->root(tree); }

  std::shared_ptr<Engine> engine_;
};

/// A tree is left to one thread if the trees after it keep the other threads busy for as long.
std::vector<bool> trees_for_one_thread(const ManyTrees& trees, const TreeWorkers& workers) {
  std::vector<bool> chosen(trees.count);
  if (trees.count < 2 || workers.trees_at_once < 2) return chosen;
  std::uint64_t bytes_after = 0;
  for (std::size_t i = trees.count; i-- > (workers.opens_a_device ? 1 : 0);) {
    const std::uint64_t size = trees.size_of(i).value_or(kLargeTree);
    const bool fits = size < kLargeTree;
    chosen[i] = fits && (size <= kSmallTree || size * workers.trees_at_once / 2 <= bytes_after);
    bytes_after = fits ? bytes_after + size : 0;
  }
  return chosen;
}

}  // namespace

void build_trees(const ManyTrees& trees, const TreeWorkers& workers) {
  const std::vector<bool> on_one_thread = trees_for_one_thread(trees, workers);
  for (std::size_t next = 0; next < trees.count;) {
    std::size_t end = next + 1;
    while (on_one_thread[next] && end < trees.count && on_one_thread[end]) ++end;
    const std::size_t count = end - next;
    const auto threads = static_cast<unsigned>(std::min<std::size_t>(workers.trees_at_once, count));
    run_in_order(threads, std::min(count, kMostHeldTrees), [&](std::size_t) -> OrderedTask {
      if (next == end) return nullptr;
      return [&, position = next++] { return TreeTurn(workers, position, count > 1).take(trees); };
    });
  }
}

std::shared_ptr<Engine> TreeTurn::engine_for(const Scheme& scheme) const {
  std::shared_ptr<Engine> engine = workers_.engine_for(scheme);
  if (!runs_beside_others_) return engine;
  return std::make_shared<EngineBesideOthers>(std::move(engine));
}

void TreeTurn::deliver(std::function<void()> delivery) {
  if (runs_beside_others_) return held_.push_back(std::move(delivery));
  // The flag stays set if the delivery throws.
  const bool was_delivering = std::exchange(is_delivering_, true);
  delivery();
  is_delivering_ = was_delivering;
}

std::function<void()> TreeTurn::take(const ManyTrees& trees) {
  std::exception_ptr failure;
  try {
    trees.build(*this);
  } catch (...) {
    if (is_delivering_) throw;
    failure = std::current_exception();
  }
  return [&trees, position = position_, deliveries = std::move(held_), failure] {
    for (const auto& delivery : deliveries) delivery();
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::device) throw;
      trees.on_failure(position, error);
    }
  };
}

}  // namespace vkmr
