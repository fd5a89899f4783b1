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
  EngineBesideOthers(std::shared_ptr<Engine> engine, unsigned threads, Turns& deliveries)
      : Engine(engine->scheme()),
        engine_(std::move(engine)),
        threads_(threads),
        deliveries_(deliveries) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    RunRequest beside_others = request;
    beside_others.runs_beside_others = true;
    beside_others.most_threads = threads_;
    beside_others.should_stop = [&] {
      deliveries_.throw_if_cancelled();
      return request.asks_to_stop();
    };
    return engine_->run(source, tree, beside_others);
  }
  [[nodiscard]] Digest fold(const CompactRange& tree) const override { return engine_->root(tree); }

  std::shared_ptr<Engine> engine_;
  unsigned threads_;
  Turns& deliveries_;
};

enum class Company { alone, one_thread, few_threads };

/// A tree is left to one thread if the trees after it keep the other threads busy for as long.
std::vector<Company> companies_of(const ManyTrees& trees, const TreeWorkers& workers) {
  std::vector<Company> companies(trees.count, Company::alone);
  if (trees.count < 2 || workers.trees_at_once < 2) return companies;
  std::uint64_t bytes_after = 0;
  for (std::size_t i = trees.count; i-- > (workers.opens_a_device ? 1 : 0);) {
    const std::optional<std::uint64_t> size = trees.size_of(i);
    const bool fits = size && size < kLargeTree;
    if (size && trees.is_serial && trees.is_serial(i)) {
      companies[i] = Company::few_threads;
    } else if (fits && (size <= kSmallTree || *size * workers.trees_at_once / 2 <= bytes_after)) {
      companies[i] = Company::one_thread;
    }
    bytes_after = fits ? bytes_after + *size : 0;
  }
  return companies;
}

}  // namespace

void build_trees(const ManyTrees& trees, const TreeWorkers& workers) {
  const std::vector<Company> companies = companies_of(trees, workers);
  const auto has_company = [&](std::size_t position) {
    return position < trees.count && companies[position] != Company::alone;
  };
  Turns deliveries;
  for (std::size_t next = 0; next < trees.count;) {
    std::size_t end = next + 1;
    while (has_company(next) && has_company(end)) ++end;
    const std::size_t count = end - next;
    const auto at_once = [&](std::size_t left) {
      return static_cast<unsigned>(std::min<std::size_t>(workers.trees_at_once, left));
    };
    run_in_order(at_once(count), std::min(count, kMostHeldTrees), [&](std::size_t) -> OrderedTask {
      if (next == end) return nullptr;
      std::optional<unsigned> share;
      if (count > 1)
        share = companies[next] == Company::one_thread
                    ? 1
                    : workers.trees_at_once / at_once(end - next);
      return [&, share, position = next++] {
        return TreeTurn(workers, deliveries, position, share).take(trees);
      };
    });
  }
}

std::shared_ptr<Engine> TreeTurn::engine_for(const Scheme& scheme) const {
  std::shared_ptr<Engine> engine = workers_.engine_for(scheme);
  if (!share_) return engine;
  return std::make_shared<EngineBesideOthers>(std::move(engine), *share_, deliveries_);
}

void TreeTurn::wait_for_earlier_trees() {
  deliveries_.wait_for(position_);
  share_.reset();
  for (auto& delivery : std::exchange(held_, {})) deliver(std::move(delivery));
}

void TreeTurn::deliver(std::function<void()> delivery) {
  if (share_) return held_.push_back(std::move(delivery));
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
    failure = std::current_exception();
  }
  return [&trees, &turns = deliveries_, position = position_, held = std::move(held_), failure,
          ends_all = is_delivering_] {
    const ScopeExit end_turn(
        [&] { std::uncaught_exceptions() > 0 ? turns.cancel() : turns.end_turn(); });
    for (const auto& delivery : held) delivery();
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const Error& error) {
      if (ends_all || error.kind() == ErrorKind::device) throw;
      trees.on_failure(position, error);
    }
  };
}

}  // namespace vkmr
