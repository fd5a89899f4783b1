// The scheduling of many trees. The conformance suite holds their ranges to the reference.

#include "engines/many_trees.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <latch>
#include <optional>
#include <string>
#include <vector>

#include "engines/samples.hpp"
#include "job/run/engine_pool.hpp"
#include "schemes/table.hpp"

namespace vkmr::test {
namespace {

class ManyTreesTest : public ::testing::Test {
 protected:
  using Sizes = std::vector<std::optional<std::uint64_t>>;

  ManyTrees trees_of(const Sizes& sizes, const std::function<void(TreeTurn&)>& build) {
    return {.count = sizes.size(),
            .size_of = [sizes](std::size_t position) { return sizes[position]; },
            .build = build,
            .on_failure =
                [this](std::size_t position, const Error& error) {
                  delivered_.push_back(formatted("{} {}", position, error.what()));
                }};
  }

  void say(TreeTurn& turn, const std::string& text) {
    turn.deliver(
        [this, line = formatted("{} {}", turn.position(), text)] { delivered_.push_back(line); });
  }

  /// A letter for each tree: b if it ran beside others, and a if it ran alone.
  std::string companies(const Sizes& sizes, const TreeWorkers& workers) {
    std::string letters;
    build_trees(trees_of(sizes,
                         [&](TreeTurn& turn) {
                           const char letter = turn.runs_beside_others() ? 'b' : 'a';
                           turn.deliver([&letters, letter] { letters += letter; });
                           // A tree that runs alone comes after all earlier ones, and is not held
                           // back.
                           if (letter == 'a') {
                             EXPECT_EQ(letters.size(), turn.position() + 1);
                           }
                         }),
                workers);
    return letters;
  }

  std::vector<std::string> delivered_;
};

TEST_F(ManyTreesTest, SmallOnesRunSideBySideAndOthersAlone) {
  const TreeWorkers four{.trees_at_once = 4};
  EXPECT_EQ(companies({1, 1, std::nullopt, 1, 32 * kMiB, 0, 1}, four), "bbaaabb");
  EXPECT_EQ(companies(Sizes(5, 4 * kMiB), four), "bbbaa");
  EXPECT_EQ(companies({1, 1, 1}, {.trees_at_once = 1}), "aaa");
  EXPECT_EQ(companies({1, 1, 1}, {.trees_at_once = 4, .opens_a_device = true}), "abb");
  EXPECT_EQ(companies({}, four), "");
}

TEST_F(ManyTreesTest, SerialOnesShareTheThreadsAndCanWaitForTheirTurn) {
  std::latch all_begun(3);
  ManyTrees trees = trees_of(Sizes(3, 1024 * kMiB), [&](TreeTurn& turn) {
    say(turn, formatted("has {}", turn.share().value_or(0)));
    all_begun.arrive_and_wait();
    turn.wait_for_earlier_trees();
    EXPECT_EQ(delivered_.size(), turn.position() + 1);
    EXPECT_FALSE(turn.runs_beside_others());
  });
  trees.is_serial = [](std::size_t) { return true; };
  build_trees(trees, {.trees_at_once = 6});
  EXPECT_THAT(delivered_, ::testing::ElementsAre("0 has 2", "1 has 3", "2 has 6"));

  trees.build = [](TreeTurn& turn) {
    if (turn.position() == 0) throw DeviceError("lost");
    turn.wait_for_earlier_trees();
    ADD_FAILURE() << "a tree got its turn after a failure that ends all";
  };
  EXPECT_THROW(build_trees(trees, {.trees_at_once = 6}), DeviceError);
}

TEST_F(ManyTreesTest, DeliveriesAndFailuresKeepTheirOrder) {
  std::latch later_ones_built(2);
  const auto build = [&](TreeTurn& turn) {
    turn.position() == 0 ? later_ones_built.wait() : later_ones_built.count_down();
    say(turn, "warning");
    if (turn.position() == 1) throw InputError("bad");
    say(turn, "root");
  };
  build_trees(trees_of({1, 1, 1}, build), {.trees_at_once = 2});
  EXPECT_THAT(delivered_, ::testing::ElementsAre("0 warning", "0 root", "1 warning", "1 bad",
                                                 "2 warning", "2 root"));
}

TEST_F(ManyTreesTest, ADeviceFailureEndsAllAfterTheEarlierOnes) {
  const auto build = [&](TreeTurn& turn) {
    say(turn, "begun");
    if (turn.position() == 1) throw DeviceError("lost");
  };
  for (const unsigned threads : {1U, 4U}) {
    delivered_.clear();
    EXPECT_THROW(build_trees(trees_of(Sizes(9, 1), build), {.trees_at_once = threads}),
                 DeviceError);
    EXPECT_THAT(delivered_, ::testing::ElementsAre("0 begun", "1 begun"));
  }
}

TEST_F(ManyTreesTest, AFailedDeliveryEndsAll) {
  const auto build = [&](TreeTurn& turn) {
    say(turn, "begun");
    turn.deliver([] { throw InputError("no room for output"); });
  };
  for (const unsigned threads : {1U, 4U}) {
    delivered_.clear();
    EXPECT_THROW(build_trees(trees_of(Sizes(9, 1), build), {.trees_at_once = threads}), InputError);
    EXPECT_THAT(delivered_, ::testing::ElementsAre("0 begun"));
  }
}

TEST_F(ManyTreesTest, EachMayHaveItsOwnSchemeOnAnyChoiceOfEngine) {
  std::vector<std::string> texts;
  std::vector<std::string> expected;
  const auto scheme_at = [](std::size_t position) { return kSchemeIds[position % 3]; };
  for (std::size_t i = 0; i < 20; ++i) {
    const std::vector<std::string> records = random_records(1 + 7 * i);
    texts.push_back(lines_of(records) + (i % 4 == 3 ? std::string(1, '\0') : ""));
    expected.push_back(formatted("{} {}", i,
                                 i % 4 == 3 ? "it has a NUL byte, so it is not text"
                                            : format_digest(oracle::root(scheme_at(i), records))));
  }
  const auto build = [&](TreeTurn& turn) {
    const auto engine = turn.engine_for(scheme_of(scheme_at(turn.position())));
    const auto source = source_of(texts[turn.position()], Arrival::as_pipe);
    say(turn,
        format_digest(engine->root(engine->run(*source, CompactRange(engine->scheme())).tree)));
  };
  for (const char* device : {"auto", "reference"}) {
    for (const bool cross_check : {false, true}) {
      delivered_.clear();
      EnginePool({device, cross_check, {.threads = 4}})
          .build_trees(trees_of(Sizes(texts.size(), 1), build));
      EXPECT_EQ(delivered_, expected) << device;
    }
  }
}

}  // namespace
}  // namespace vkmr::test
