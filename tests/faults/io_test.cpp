// The real program, when reading or writing goes wrong.

#include "faults/harness.hpp"

namespace vkmr::test {
namespace {

class Io : public Program, public ::testing::WithParamInterface<std::string> {
 protected:
  static std::string vkmr(const std::string& arguments, const std::string& fault = "") {
    return formatted("{}vkmr {} --device {} --threads 3 --batch-size 64K", with_shim(fault),
                     arguments, GetParam());
  }
};

TEST_P(Io, ReadErrors) {
  fails(vkmr("<in", "error"), 2, "standard input: cannot read: Input/output error");
  fails(vkmr("< <(cat in)", "error"), 2, "cannot read: Input/output error");
  fails(vkmr("--cross-check <in", "error"), 2, "cannot read: Input/output error");
  fails(vkmr("<&-"), 2, "cannot read: Bad file descriptor");
}

TEST_P(Io, AFolderFailsAndOtherFilesStillRun) {
  const Outcome outcome = run("mkdir folder; cp in copy; " + vkmr("folder - in <copy", "error"));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, sample().root + "  in\n");
  EXPECT_THAT(outcome.err, HasSubstr("folder: cannot read: Is a directory"));
}

TEST_P(Io, AFileThatChangesOnAnyReadingPath) {
  struct Path {
    const char* file;
    const char* arguments;
    int undisturbed_bytes;
  };
  ok("head -c 3000 in >small; od -An -v -tx1 in | tr -d ' ' >hex; od in | iconv -t UTF-16 >wide");
  for (const auto& [file, arguments, bytes] :
       {Path{"in", "", 200'000}, Path{"in", "--cross-check", 200'000},
        Path{"in", "--chunk-size 100", 200'000}, Path{"hex", "--input hex", 200'000},
        Path{"wide", "", 200'000}, Path{"small", "", 1000}, Path{"small", "--cross-check", 1000},
        Path{"small", "prove --index 0", 1000}}) {
    // The way of reading does not depend on the device, so one kind of change is enough there.
    for (const std::string fault : {"backdate", "overwrite", "grow", "shrink"}) {
      if (GetParam() != "cpu" && fault != "backdate") continue;
      fails(formatted("cp {} copy; {} <copy", file,
                      vkmr(arguments, formatted("{}:{}", fault, bytes))),
            2, fault == "shrink" ? "the file shrank" : "the file changed");
    }
  }
}

TEST_P(Io, AFileThatChangesAndLosesOneOfItsNames) {
  fails("ln in other-name; " + vkmr("<in", "backdate"), 2, "the file changed");
}

TEST_P(Io, AFileThatIsRemovedIsStillWhole) { expect_root(vkmr("<in", "unlink")); }

TEST_P(Io, FilesThatMisstateTheirSizeHaveNotChanged) {
  expect_root(vkmr("</proc/version"), ok("cat /proc/version | vkmr | tr -d '\n'"));
}

TEST_P(Io, AFullDisk) {
  fails(vkmr("in >/dev/full"), 2, "standard output: cannot write: No space left");
  fails(vkmr("prove --all in >/dev/full"), 2, "No space left");
}

TEST_P(Io, AStateThatCannotBeWrittenLeavesTheOldOne) {
  // A pipe carries the message, since the limit would stop it from reaching a file.
  const Outcome outcome = run("mkdir states; echo vkmr-state 1 >states/s; (ulimit -f 0; exec " +
                              vkmr("in --save-state states/s") + " 2>&1) | cat");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "vkmr: states/s: cannot write: File too large\n");
  EXPECT_EQ(run("cat states/*").out, "vkmr-state 1\n");
}

TEST_P(Io, AClosedStandardOutput) {
  fails(vkmr("in >&-"), 2, "standard output: cannot write: Bad file descriptor");
}

TEST_P(Io, ABrokenPipeEndsItSilently) {
  const Outcome outcome = run(vkmr("prove --all in") + " | true");
  EXPECT_EQ(outcome.status, kKilledBySigpipe);
  EXPECT_EQ(outcome.err, "");
}

TEST_P(Io, StreamsThatDoNotBlock) {
  // dd leaves its flags on the pipes. The pauses let one run dry and the other fill up.
  const std::string unblock = "dd iflag=nonblock oflag=nonblock count=0 status=none";
  expect_root(
      formatted("{{ sleep 0.2; cat in; sleep 0.2; }} | {{ {}; {}; }} | "
                "{{ sleep 1; tail -1; }} | jq -r .root",
                unblock, vkmr("prove --all")));
}

TEST_P(Io, InterruptedAndShortCalls) {
  expect_root(vkmr("<in", "interrupt"));
  expect_root("cat in | " + vkmr("", "interrupt"));
}

TEST_P(Io, CtrlCLeavesNoRootAndTheOldState) {
  shell_.write("state", "vkmr-state 1");
  fails(vkmr("--save-state state < <(yes)", "ctrl_c") + " | cat", kKilledBySigint, "");
  EXPECT_EQ(run("cat state*").out, "vkmr-state 1");
}

TEST_P(Io, ABadLineWhileThePipeStaysOpen) {
  // One batch and a part of the next, for whose rest another thread then waits.
  shell_.write("hex", lines_of(std::vector<std::string>(20000, "00")) + "0g\n" +
                          lines_of(std::vector<std::string>(10000, "00")));
  for (const std::string option : {"", "--cross-check"}) {
    fails("rm -f pipe; mkfifo pipe; exec 3<>pipe; cat hex >pipe 3<&- & " +
              vkmr("--input hex <pipe " + option),
          2, "line 20001: ");
  }
}

using TemporaryFolder = Program;

TEST_F(TemporaryFolder, IsBlamedWhenItIsFull) {
  ok("vkmr --save-tree tree in; mkdir spill");
  fails("ulimit -f 8; TMPDIR=spill vkmr prove --index 0 --tree - < <(cat tree)", 2,
        "vkmr: the temporary folder spill: cannot write: File too large");
}

using ChangedText = Program;

TEST_F(ChangedText, IsRefusedByEveryCommand) {
  ok("vkmr prove --index 0 --save-state state in >proof; strm log 1 $(head -c 32 in | base64) "
     ">checkpoint");
  const auto expect_refusal = [&](const std::string& arguments, const std::string& file) {
    fails(formatted("cp {} copy; {}vkmr {} <copy", file, with_shim("backdate:1"), arguments), 2,
          "the file changed");
  };
  expect_refusal("count", "proof");
  expect_refusal("verify --root " + sample().root, "proof");
  expect_refusal("verify proof --checkpoint copy", "checkpoint");
  expect_refusal("merge copy", "state");
}

INSTANTIATE_TEST_SUITE_P(On, Io, ::testing::Values("cpu", "vulkan"),
                         [](const auto& device) { return device.param; });

}  // namespace
}  // namespace vkmr::test
