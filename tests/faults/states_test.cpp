// The real program must save a state and print its root, or do neither.

#include <unistd.h>

#include "faults/harness.hpp"

namespace vkmr::test {
namespace {

/// The folder `s` has the state of `a b c` and nothing else.
class Saving : public Program {
 protected:
  Saving() {
    ok("mkdir s; strm a b c | vkmr --save-state s/state; cp -p s/state before; strm d >d");
  }

  static std::string root_of(const std::vector<std::string>& records) {
    return Sample(records).root + "\n";
  }

  static std::string extend(const std::string& state = "s/state") {
    return formatted("vkmr --resume {0} --save-state {0} ", state);
  }

  void expect_old_state() const {
    EXPECT_EQ(ok("cmp before s/state && ls -A s"), "state\n");
    EXPECT_EQ(ok("stat -c %y s/state"), ok("stat -c %y before"));
  }

  /// Strikes each step of the saving in turn. Returns how many runs failed.
  int sweep_steps(const std::string& setting, const std::string& fault) const {
    int failures = 0;
    for (int step = 1;; ++step) {
      SCOPED_TRACE(formatted("{} {}:{}", setting, fault, step));
      const Outcome outcome = run(formatted("cp -p before s/state; {} {}{}<d", setting,
                                            with_shim(formatted("{}:{}", fault, step)), extend()));
      if (outcome.status == 0) {
        EXPECT_EQ(outcome.out, extended_);
        EXPECT_EQ(ok("vkmr merge s/state && ls -A s"), extended_ + "state\n");
      } else {
        ++failures;
        EXPECT_EQ(outcome.out, "");
        expect_old_state();
      }
      if (!outcome.err.starts_with("struck")) return failures;
    }
  }

  /// Starts `first`, which extends the state with what it reads, then `second`, and feeds the first
  /// `d` only once the second has said that it waits.
  void run_side_by_side(const std::string& first, const std::string& second) const {
    // Opening a named pipe comes after the lock is taken, and returns once both ends are open.
    ok(formatted(
        "set -e; rm -f pipe said second; mkfifo pipe; {} pipe >first & one=$!; exec 3>pipe; "
        "{{ exec 3>&-; {}; }} >second 2>said & two=$!; "
        "until [ -s said -o -s second ]; do sleep 0.01; done; "
        "cat d >&3; exec 3>&-; wait $one; wait $two",
        first, second));
    EXPECT_THAT(shell_.read("said"), HasSubstr("another run is using this state; waiting"));
  }

  const std::string extended_ = root_of({"a", "b", "c", "d"});
};

TEST_F(Saving, RefusesABadNameBeforeAnyOutput) {
  ok("ln -s loop loop; ln -s missing/state astray; mkfifo fifo");
  for (const auto& [name, cause] :
       std::vector<std::pair<std::string, std::string>>{{"''", "must not be empty"},
                                                        {"new/", "cannot create"},
                                                        {"s/state/", "Not a directory"},
                                                        {"s", "not a regular file"},
                                                        {"fifo", "not a regular file"},
                                                        {"loop", "symbolic links"},
                                                        {"astray", "No such file"},
                                                        {std::string(256, 'n'), "too long"}}) {
    for (const char* command : {"d", "prove --all d", "merge before"}) {
      fails(formatted("vkmr {} --save-state {}", command, name), 2, cause);
    }
  }
}

TEST_F(Saving, SurvivesAFailureOrASignalAtEveryStep) {
  for (const char* setting : {"", "VKMR_TEST_NO_PROC=1"}) {
    EXPECT_GE(sweep_steps(setting, "fail_step"), 4);
    EXPECT_GE(sweep_steps(setting, "term_step"), 5);
  }
}

TEST_F(Saving, PutsTheOldStateBackIfTheRootCannotBePrinted) {
  fails(extend() + "d >/dev/full", 2, "standard output: cannot write");
  expect_old_state();
  fails("vkmr --save-state s/new d >/dev/full", 2, "standard output: cannot write");
  expect_old_state();
  // Descriptor 4 is a pipe whose reader has gone.
  fails("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; " + with_shim("") + extend() + "d >&4; exit $?",
        kKilledBySigpipe, "");
  expect_old_state();
}

TEST_F(Saving, LeavesTheStateAloneWhileNobodyReadsTheRoot) {
  EXPECT_EQ(
      ok("mkfifo pipe; exec 3<>pipe; dd if=/dev/zero of=pipe bs=1 oflag=nonblock 2>/dev/null; "
         "timeout -s KILL 0.3 " +
         extend() + "d >&3; echo $?"),
      "137\n");
  expect_old_state();
}

TEST_F(Saving, PrintsNoProofIfTheGrownStateIsTooLarge) {
  // The limit is 1 KiB. The state of 2^14 - 1 records has more, and the one before it has less.
  const Outcome outcome =
      run("seq 16380 | (ulimit -f 1; exec " + with_shim("") +
          "vkmr prove --index 3 --resume s/state --save-state s/state 2>&1) | cat");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "vkmr: s/state: cannot write: File too large\n");
  expect_old_state();
}

TEST_F(Saving, FollowsLinksEvenToNothing) {
  ok("mkdir links; ln -s ../s/new links/inner; ln -s links/inner outer");
  ok("strm a b c | vkmr --save-state outer && " + extend("outer") + "d");
  EXPECT_EQ(ok("test -L outer -a -L links/inner && vkmr merge s/new"), extended_);
}

TEST_F(Saving, TakesTheLongestName) {
  const std::string name = "s/" + std::string(255, 'n');
  EXPECT_EQ(ok("cp before " + name + " && " + extend(name) + "<d"), extended_);
}

TEST_F(Saving, KeepsThePermissions) {
  EXPECT_EQ(ok("chmod 440 s/state; " + extend() + "<d; stat -c %a s/state"), extended_ + "440\n");
}

TEST_F(Saving, MakesASecondRunWaitForTheFirst) {
  ok("strm e >e; ln -s s/state link; vkmr --first-index 4 --save-state shard e");
  for (const std::string& second : {extend() + "e", extend("link") + "e",
                                    std::string("vkmr merge s/state shard --save-state s/state")}) {
    ok("cp before s/state");
    run_side_by_side(extend(), second);
    EXPECT_EQ(ok("vkmr merge s/state"), root_of({"a", "b", "c", "d", "e"})) << second;
  }
}

TEST_F(Saving, LosesNoRecordsOfManyRunsAtOnce) {
  ok("for i in {1..12}; do " + extend() + "d & " + extend() + "d >/dev/full & done; wait");
  std::vector<std::string> records{"a", "b", "c"};
  records.resize(3 + 12, "d");
  EXPECT_EQ(ok("vkmr merge s/state && ls -A s"), root_of(records) + "state\n");
}

TEST_F(Saving, DoesNotWaitForTheLockOfItsOwnCaller) {
  EXPECT_EQ(ok("flock s/state timeout 20 " + extend() + "<d"), extended_);
}

TEST_F(Saving, LeavesAStateThatSomethingElseHasChanged) {
  ok("vkmr --save-state other d");
  fails("mkfifo pipe; " + extend() +
            "pipe & exec 3>pipe; cp other s/state; cat d >&3; exec 3>&-; wait $!",
        2, "something else changed it during this run");
  ok("cmp other s/state");
}

class SavingAsRoot : public Saving {
 protected:
  void SetUp() override {
    if (::geteuid() != 0 || run("unshare --mount mount --bind before d").status != 0) {
      GTEST_SKIP() << "this user cannot mount, or act as another";
    }
    // The build may lie in a folder that others cannot enter.
    ok("cp $(command -v vkmr) . && chmod 755 . vkmr");
  }

  const std::string as_another_ = "setpriv --reuid 4242 --regid 4242 --groups 4343 ./";
};

TEST_F(SavingAsRoot, KeepsTheOwnerOrAtLeastTheGroup) {
  EXPECT_EQ(ok("chown 4141:4343 s/state; " + extend() + "<d; stat -c %u:%g s/state"),
            extended_ + "4141:4343\n");
  EXPECT_EQ(ok("chmod 777 s; " + as_another_ + extend() + "d >/dev/null; stat -c %u:%g s/state"),
            "4242:4343\n");
}

TEST_F(SavingAsRoot, LocksAStateForAUserWhoCannotWriteIt) {
  ok("chmod 777 s; chmod 644 s/state; strm e >e");
  run_side_by_side(extend(), as_another_ + extend() + "e");
  ok("chown 0 s/state");
  run_side_by_side("flock s/state " + as_another_ + extend(), extend() + "e");
  EXPECT_EQ(ok("vkmr merge s/state"), root_of({"a", "b", "c", "d", "e", "d", "e"}));
}

TEST_F(SavingAsRoot, RefusesWhatCannotBeReplacedBeforeAnyOutput) {
  ok("chmod 1777 s; chmod 666 s/state");
  for (const std::string arguments : {"d", "prove --all d"}) {
    fails(as_another_ + extend() + arguments, 2, "cannot replace: Operation not permitted");
    fails("unshare --mount sh -c 'mount --bind before s/state; " + extend() + arguments + "'", 2,
          "it is a mount point");
    expect_old_state();
  }
}

}  // namespace
}  // namespace vkmr::test
