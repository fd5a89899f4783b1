#include "faults/harness.hpp"

namespace vkmr::test {
namespace {

/// The real program must save a tree and print its root, or do neither. The folder `s` has the tree
/// of `seq 300` and nothing else, and `after` is that tree with the file `more`.
class SavingTrees : public Program {
 protected:
  SavingTrees() {
    ok("mkdir s; seq 300 | vkmr --save-tree s/t; cp s/t before; seq 301 900 >more; seq 900 >all; "
       "vkmr --save-tree after all");
  }

  void expect_tree(const std::string& name) const {
    EXPECT_EQ(ok(formatted("cmp {} s/t && ls -A s", name)), "t\n");
  }

  const std::string extend_ = "vkmr --resume s/t --save-tree s/t ";
  const std::string replace_ = "vkmr --save-tree s/t <all ";
};

TEST_F(SavingTrees, SurvivesAFailureOrASignalAtEveryStep) {
  for (const std::string& command : {extend_ + "<more", replace_}) {
    for (const char* fault : {"fail_step", "term_step"}) {
      int failures = 0;
      for (int step = 1;; ++step) {
        SCOPED_TRACE(formatted("{} {}:{}", command, fault, step));
        const Outcome outcome = run(
            formatted("cp before s/t; {}{}", with_shim(formatted("{}:{}", fault, step)), command));
        failures += outcome.status != 0 ? 1 : 0;
        EXPECT_EQ(outcome.out.empty(), outcome.status != 0);
        EXPECT_EQ(ok(formatted("vkmr --diff {} s/t && ls -A s",
                               outcome.status == 0 ? "after" : "before")),
                  "t\n");
        if (!outcome.err.starts_with("struck")) break;
      }
      EXPECT_GE(failures, 2) << command << fault;
    }
  }
}

TEST_F(SavingTrees, PutsTheOldTreeBackIfItCannotFinish) {
  for (const std::string& command : {extend_ + "<more", replace_}) {
    fails(command + " >/dev/full", 2, "standard output: cannot write");
    expect_tree("before");
    fails("ulimit -f 25; " + with_shim("") + command, 2, "vkmr: s/t: cannot write: File too large");
    expect_tree("before");
  }
  fails("vkmr --save-tree s/new --save-state s/state all >/dev/full", 2, "cannot write");
  expect_tree("before");
}

TEST_F(SavingTrees, StaysReadableDuringARunAndAfterAKill) {
  ok("set -e; mkfifo pipe; " + extend_ +
     "--batch-size 4K pipe & exec 3>pipe; seq 1000 400000 >&3; "
     "until [ $(stat -c %s s/t) -gt 100000 ]; do sleep 0.01; done; "
     "vkmr --diff before s/t; kill -KILL $!; wait $! || vkmr --diff before s/t");
  ok(extend_ + "more");
  expect_tree("after");
}

TEST_F(SavingTrees, LosesNoRecordsOfManyRunsAtOnce) {
  ok("for i in {1..8}; do " + extend_ + "more & " + extend_ + "more >/dev/full & done; wait");
  ok("{ seq 300; for i in {1..8}; do cat more; done; } | vkmr --save-tree expected");
  expect_tree("expected");
}

TEST_F(SavingTrees, IsNotChangedThroughAnotherName) {
  ok("ln s/t link; vkmr --resume s/t --save-tree link more; cmp link after");
  expect_tree("before");
}

}  // namespace
}  // namespace vkmr::test
