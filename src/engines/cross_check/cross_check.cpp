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
  CrossCheckedEngine(std::unique_ptr<Engine> engine, std::unique_ptr<Engine> checker)
      : Engine(engine->scheme()), engine_(std::move(engine)), checker_(std::move(checker)) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    const std::unique_ptr<BatchSource> twin = source.twin();
    std::optional<RunResult> first;
    std::optional<RunResult> second;
    TaskGroup tasks([&] {
      source.cancel();
      twin->cancel();
    });
    tasks.start([&] { second = checker_->run(*twin, tree); });
    tasks.finish([&] { first = engine_->run(source, tree, {request.sink}); });
    if (first->tree != second->tree || source.tally() != twin->tally()) {
      throw MismatchError("cross-check failed: {} and {} built different trees", describe(*first),
                          describe(*second));
    }
    return std::move(*first);
  }

  [[nodiscard]] Digest fold(const CompactRange& tree) const override {
    const Digest root = engine_->root(tree);
    if (root != checker_->root(tree)) {
      throw MismatchError("cross-check failed: the engines fold one tree into different roots");
    }
    return root;
  }

  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Engine> checker_;
};

}  // namespace

std::unique_ptr<Engine> make_cross_checked_engine(std::unique_ptr<Engine> engine,
                                                  std::unique_ptr<Engine> checker) {
  return std::make_unique<CrossCheckedEngine>(std::move(engine), std::move(checker));
}

}  // namespace vkmr
