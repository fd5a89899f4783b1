#include "dispatch/cross_check.hpp"

#include "base/crew.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "input/tee.hpp"

namespace vkmr {
namespace {

std::string describe(const RunReport& report, const CompactRange& tree) {
  return formatted("{} ({})", report.device, counted(tree.end() - tree.begin(), "record"));
}

class CrossCheckedEngine : public Engine {
 public:
  CrossCheckedEngine(std::unique_ptr<Engine> engine, std::unique_ptr<Engine> checker)
      : engine_(std::move(engine)), checker_(std::move(checker)) {}

  RunReport run(Input& input, CompactRange& tree, TreeObserver* observer) override {
    // The checker reads a file on its own and in order, so that the engine reads it as it always
    // does: at several places at once.
    const auto tee = std::make_shared<Tee>();
    const Storage* const storage = input.storage();
    if (storage == nullptr) {
      input.filter([&](std::unique_ptr<Source> source) { return tee->tap(std::move(source)); });
    }
    Input second_input(input,
                       storage != nullptr ? storage_source(*storage, input.offset()) : tee->copy());
    CompactRange second_tree = tree;

    RunReport report;
    RunReport second_report;
    Crew crew([&] {
      input.cancel();
      second_input.cancel();
    });
    crew.start([&] { second_report = checker_->run(second_input, second_tree, nullptr); });
    crew.finish([&] {
      report = engine_->run(input, tree, observer);
      tee->close();
    });

    if (!(tree == second_tree) || input.tally() != second_input.tally()) {
      throw MismatchError("cross-check failed: {} and {} built different trees",
                          describe(report, tree), describe(second_report, second_tree));
    }
    return report;
  }

  [[nodiscard]] Digest root(const CompactRange& tree) const override {
    const Digest root = engine_->root(tree);
    if (root != checker_->root(tree)) {
      throw MismatchError("cross-check failed: the engines fold one tree into different roots");
    }
    return root;
  }

 private:
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Engine> checker_;
};

}  // namespace

std::unique_ptr<Engine> make_cross_checked_engine(std::unique_ptr<Engine> engine,
                                                  std::unique_ptr<Engine> checker) {
  return std::make_unique<CrossCheckedEngine>(std::move(engine), std::move(checker));
}

}  // namespace vkmr
