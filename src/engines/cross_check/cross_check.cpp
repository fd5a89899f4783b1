#include "engines/cross_check/cross_check.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

std::string describe(const RunResult& result) {
  return formatted("{} ({})", result.report.device,
                   counted(result.tree.end() - result.tree.begin(), "record"));
}

class CrossCheckedEngine : public Engine {
 public:
  CrossCheckedEngine(EngineOpener open, std::unique_ptr<Engine> checker)
      : Engine(checker->scheme()), open_(std::move(open)), checker_(std::move(checker)) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    const std::unique_ptr<BatchSource> twin = source.twin();
    std::optional<RunResult> first;
    std::optional<RunResult> second;
    TaskGroup tasks([&] {
      source.cancel();
      twin->cancel();
    });
    const RunRequest for_checker{.runs_beside_others = request.runs_beside_others,
                                 .most_threads = request.most_threads};
    RunRequest for_checked = for_checker;
    for_checked.sink = request.sink;
    tasks.start([&] { second = checker_->run(*twin, tree, for_checker); });
    Engine& checked = engine();
    tasks.finish([&] { first = checked.run(source, tree, for_checked); });

    if (first->tree != second->tree || source.tally() != twin->tally()) {
      throw MismatchError("cross-check failed: {} and {} built different trees", describe(*first),
                          describe(*second));
    }
    return std::move(*first);
  }

  [[nodiscard]] Digest fold(const CompactRange& tree) const override {
    const Digest root = engine().root(tree);
    if (root != checker_->root(tree)) {
      throw MismatchError("cross-check failed: the engines fold one tree into different roots");
    }
    return root;
  }

  Engine& engine() const {
    const MutexLock lock(opening_);
    if (!engine_) engine_ = open_();
    return *engine_;
  }

  EngineOpener open_;
  mutable Mutex opening_;
  mutable std::unique_ptr<Engine> engine_ VKMR_GUARDED_BY(opening_);
  std::unique_ptr<Engine> checker_;
};

}  // namespace

std::unique_ptr<Engine> make_cross_checked_engine(EngineOpener open,
                                                  std::unique_ptr<Engine> checker) {
  return std::make_unique<CrossCheckedEngine>(std::move(open), std::move(checker));
}

}  // namespace vkmr
