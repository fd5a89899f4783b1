#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class RootCommand : public Commands {
 protected:
  const std::string root_ = hex_root(SchemeId::bitcoin, kAbc);
};

TEST_F(RootCommand, GivesThePublishedRootsOfRandomLines) {
  for (const char* device : {"auto", "cpu", "reference", "vulkan --cross-check"}) {
    EXPECT_EQ(ok(formatted("rndm 1712489279 1024 127 | vkmr --device {}", device)),
              "050194bbc910e8732a0d6383313fcf32052f7a5097b47faae705d9abf06e6929\n");
    EXPECT_EQ(ok(formatted("rndm 42 100000 127 | vkmr --device {}", device)),
              "c9cac6e0c73dc71c672a5a7d0b2af482d0877c61b0ebc1fe3068546373b7d651\n");
    EXPECT_EQ(ok(formatted("rndm 7 1000 3000 | vkmr --device {} --slice-size 256 --batch-size 4096",
                           device)),
              "6bc79b679fbc44efc35f80325d7bc7293b79c14db778a1350d2835071a9c023c\n");
  }
}

TEST_F(RootCommand, GivesTheSmallCases) {
  for (const auto& [command, start] : std::vector<std::pair<std::string, std::string>>{
           {"strm a | vkmr", "bf5d3affb73efd2e"},
           {"strm a b | vkmr", "b767a3a12f5f8bb1"},
           {"strm a b c | vkmr", "74449b8328cb6e97"},
           {"strm 187 | vkmr", "0099116a207955cc"},
           {"strm cafe | vkmr", "110d6526fc7776af"},
           {"strm cafe | vkmr --input hex", "9a4f7fda91249455"},
           {"strm 0xCAFE | vkmr --input=hex", "9a4f7fda91249455"},
           {"strm yv4= | vkmr --input base64", "9a4f7fda91249455"},
           {"vkmr --scheme rfc6962 </dev/null", "e3b0c44298fc1c14"},
           {"echo | vkmr --scheme rfc6962 --exact", "6e340b9cffb37a98"},
           {"printf 'a\\0b\\0' | vkmr -z", "b767a3a12f5f8bb1"},
           {"printf abc | vkmr --chunk-size 1", "74449b8328cb6e97"},
           {"strm id a b | vkmr --header 1", "b767a3a12f5f8bb1"}}) {
    EXPECT_THAT(ok(command), StartsWith(start)) << command;
  }
}

TEST_F(RootCommand, NamesFilesAsSha256sumDoes) {
  EXPECT_EQ(ok("vkmr abc - <abc"), root_ + "  abc\n" + root_ + "  -\n");
  EXPECT_EQ(ok("cp abc $'a\\nb\\\\'; vkmr $'a\\nb\\\\'"), "\\" + root_ + "  a\\nb\\\\\n");
  EXPECT_EQ(ok("cp abc count; cp abc ./-z; vkmr abc count -- -z | cut -c 67-"), "abc\ncount\n-z\n");
}

TEST_F(RootCommand, TakesEveryArgumentAsItIs) {
  EXPECT_EQ(ok("echo x >1; for f in '[1]' '[]' '[1,1]' ++; do cp abc \"$f\"; vkmr \"$f\"; done | "
               "cut -c -64 | uniq"),
            root_ + "\n");
  EXPECT_EQ(ok("strm a '' abc >gap; vkmr prove --exact --record= gap | jq .index"), "1\n");
  EXPECT_EQ(ok("vkmr --index 2 prove abc | jq .index"), "2\n");
  EXPECT_EQ(ok("vkmr --save-state count <abc; vkmr merge count"), root_ + "\n" + root_ + "\n");
  fails("vkmr '' <abc", 2, "cannot open");
}

TEST_F(RootCommand, SavesAStateAndPrintsItsRootOrDoesNeither) {
  ok("vkmr --save-state state abc; cp state before");
  fails("vkmr --resume state --save-state state abc >&-", 2, "vkmr: standard output");
  fails("strm d | vkmr --first-index 3 --save-state d; vkmr merge state d --save-state state >&-",
        2, "vkmr: standard output");
  EXPECT_EQ(ok("cmp state before; ls state*"), "state\n");
  fails("vkmr prove --index 0 --save-state missing/state abc", 2, "missing/state: cannot create");
}

TEST_F(RootCommand, NeverSavesAStateOverData) {
  fails("cp abc data; vkmr --save-state data abc", 2, "data: it is not a vkmr state");
  EXPECT_EQ(shell_.read("data"), shell_.read("abc"));
  ok(": >empty; vkmr --save-state empty abc");
}

TEST_F(RootCommand, KeepsWitnessTreesApartFromOthers) {
  shell_.write("tx", "0100000001" + std::string(82, '0') + "00" + "00000000\n");
  ok("vkmr --input wtx --save-state wtx.state tx; vkmr --input wtx --resume wtx.state tx");
  ok("vkmr --input tx --first-index 1 --save-state tx.state tx");
  fails("vkmr --input tx --resume wtx.state tx", 2, "saved with --input wtx");
  fails("vkmr merge wtx.state tx.state", 2, "mixed options");
}

TEST_F(RootCommand, GoesOnAfterABadFile) {
  const Outcome outcome = run(": >empty; vkmr missing empty abc");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, root_ + "  abc\n");
  EXPECT_EQ(outcome.err,
            "vkmr: missing: cannot open: No such file or directory\nvkmr: empty: no records\n");
}

TEST_F(RootCommand, ReadsAFileFromWhereItsDescriptorStands) {
  EXPECT_EQ(ok("seq 0 30000 >long; { read -r _; vkmr; cat; } <long"),
            counting_root(SchemeId::bitcoin, 30000) + "\n");
}

TEST_F(RootCommand, ChecksAnExpectedRoot) {
  EXPECT_EQ(ok("vkmr --expect 0x${ROOT^^} <abc"), root_ + "\n");
  fails("vkmr --expect $LOG_ROOT abc", 1, "abc: the root is " + root_ + ", not ");
  const std::string reversed = format_digest(parse_digest(root_), ByteOrder::display);
  fails("vkmr abc --expect " + reversed, 1, "the other byte order");
}

TEST_F(RootCommand, SaysOnceWhatItDropped) {
  shell_.write("saved",
               "\xef\xbb\xbf"
               "a\r\n\r\nb\r\nc");
  const Outcome outcome = run("vkmr <saved");
  EXPECT_EQ(outcome.out, root_ + "\n");
  EXPECT_EQ(outcome.err,
            "vkmr: standard input: dropped a UTF-8 byte order mark, the CR of 3 CRLF line ends, "
            "1 blank line\n");
  EXPECT_EQ(run("vkmr --quiet saved").err, "");
  EXPECT_EQ(run("vkmr abc").err, "");
}

TEST_F(RootCommand, NamesTheFileAndLineOfBadInput) {
  fails("strm 00 '' 0g >bad; vkmr --input hex bad", 2, "vkmr: bad: line 3: 'g' is not a hex digit");
  fails("strm 00 | vkmr --input tx", 2, "standard input: line 1: malformed transaction");
  fails("strm 00 | vkmr --input wtx", 2, "standard input: line 1: malformed transaction");
  fails("false | vkmr", 2, "no records");
  fails("vkmr --scheme rfc6962 --header 4 abc", 2, "it has 3 lines, fewer than its header of 4");
}

TEST_F(RootCommand, ReportsRepeatedTailsAndRefusesThemInBlocks) {
  EXPECT_EQ(ok("strm a b c c | vkmr --json | jq -r '.root, .mutated'"), root_ + "\ntrue\n");
  EXPECT_EQ(ok("vkmr --json abc | jq .mutated"), "false\n");
  EXPECT_EQ(ok("strm a b c c | vkmr --scheme rfc6962 --json | jq .mutated"), "false\n");
  ok("strm $ROOT $ROOT | vkmr --input hash");
  fails("strm $ROOT $ROOT | vkmr --input txid", 2, "CVE-2012-2459");
}

TEST_F(RootCommand, WarnsIfAShorterListHasTheSameRoot) {
  const Outcome outcome = run("strm a b c c | vkmr --save-state abcc");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, root_ + "\n");
  const std::string certain = "repeat those before them, so a shorter list has the same root";
  EXPECT_THAT(outcome.err, HasSubstr(certain));
  ok("vkmr --save-state 3 abc; strm c | vkmr --first-index 3 --save-state 4");
  for (const char* command : {"strm c | vkmr --resume 3", "vkmr merge 3 4", "vkmr merge abcc",
                              "strm a b c d e e e | vkmr -q"}) {
    EXPECT_THAT(run(command).err, HasSubstr(certain)) << command;
  }

  for (const char* command :
       {"strm a a | vkmr", "strm a a b c | vkmr", "strm a b b | vkmr",
        "strm d e | vkmr --resume abcc", "strm a b c c | vkmr --scheme rfc6962"}) {
    EXPECT_EQ(run(command).err, "") << command;
  }
}

TEST_F(RootCommand, DescribesARunInJson) {
  EXPECT_EQ(ok("cp abc $'\"\\xff\\n'; vkmr --json $'\"\\xff\\n' | "
               "jq -c 'del(.wall_seconds, .cpu_seconds | numbers)'"),
            formatted(R"({{"root":"{}","scheme":"bitcoin","order":"digest","records":3,)"
                      R"("mutated":false,"file":"\"{}\n","bytes":6,"device":"cpu",)"
                      R"("gpu_seconds":null}})"
                      "\n",
                      root_, "\xef\xbf\xbd"));
  EXPECT_EQ(ok("seq 5000 | vkmr --device vulkan --json | "
               "jq -c '.gpu_seconds | keys, [.scan, .map, .reduce | . > 0]'"),
            "[\"map\",\"reduce\",\"scan\",\"upload\"]\n[true,true,true]\n");
}

TEST_F(RootCommand, KeepsStatisticsOffStandardOutput) {
  const Outcome outcome = run("vkmr --stats <abc");
  EXPECT_EQ(outcome.out, root_ + "\n");
  EXPECT_THAT(outcome.err, HasSubstr("records   3\n"));
}

#ifdef __linux__
TEST_F(RootCommand, ShowsProgressOnlyOnATerminal) {
  shell_.write("slow", "{ seq 30000; sleep 2; } | vkmr");
  ok("bash slow >plain.out 2>plain.err & script -qec 'bash slow >root' /dev/null >screen; wait");
  EXPECT_THAT(shell_.read("screen"), HasSubstr(" KiB in "));
  EXPECT_EQ(shell_.read("root"), counting_root(SchemeId::bitcoin, 30000) + "\n");
  EXPECT_EQ(shell_.read("plain.err"), "");
}

TEST_F(RootCommand, OpensVulkanOnlyWhenItIsNeeded) {
  EXPECT_THAT(run("LD_DEBUG=libs vkmr <abc").err, ::testing::Not(HasSubstr("libvulkan")));
  EXPECT_THAT(run("LD_DEBUG=libs vkmr devices").err, HasSubstr("libvulkan"));
}
#endif

TEST_F(RootCommand, RefusesBadUsage) {
  for (const auto& [options, message] : std::vector<std::pair<std::string, std::string>>{
           {"--slice-size 100", "power of two"},
           {"--batch-size 4Q", "bad --batch-size '4Q'"},
           {"--threads 0", "from 1 to"},
           {"--header -1", "--header"},
           {"--scheme sha1", "one of bitcoin, rfc6962"},
           {"--expect abcd", "32 bytes"},
           {"--chunk-size 0", "--chunk-size"},
           {"--chunk-size 4 -z", "cannot go with"},
           {"--input txid --scheme rfc6962", "need --scheme bitcoin"},
           {"--frobnicate", "--frobnicate"}}) {
    fails("vkmr abc " + options, 2, message);
  }
}

TEST_F(RootCommand, NamesItselfOnceInAMessage) {
  for (const std::string command : {"vkmr", "vkmr prove"}) {
    EXPECT_THAT(run(command + " --frobnicate").err, StartsWith("vkmr: The following argument"));
  }
}

TEST_F(RootCommand, EscapesWhatItRepeatsInAMessage) {
  for (const char* command : {"vkmr $x", "vkmr --$x", "vkmr --scheme $x", "vkmr --device $x abc",
                              "vkmr --save-state $x/s abc", "vkmr merge $x", "rndm $x 1",
                              "strm log $x | vkmr verify --checkpoint /dev/stdin abc"}) {
    EXPECT_THAT(run(formatted(R"(x=$'\xc2\x9b\xe2\x80\xae'; {})", command)).err,
                HasSubstr(R"(\xc2\x9b\xe2\x80\xae)"))
        << command;
  }
}

TEST_F(RootCommand, NeverFallsBackFromAForcedDevice) {
  fails("vkmr abc --device abacus", 3, "no device matches 'abacus'");
  fails("vkmr abc --device 99", 3, "no device matches '99'");
  fails("vkmr abc --device cpu:abacus", 3, "it has portable");
}

TEST_F(RootCommand, TakesEveryDeviceThatIsListed) {
  EXPECT_THAT(ok("vkmr devices"), StartsWith("DEVICE        TYPE        SUBGROUP  MEMORY"));
  EXPECT_EQ(ok("vkmr devices --json | jq -r 'select(.unusable == null) | .device' >all; "
               "grep -qx 0 all && xargs -n 1 vkmr abc --device <all | uniq"),
            root_ + "  abc\n");
}

TEST_F(RootCommand, CountsWithTheSameOptions) {
  EXPECT_EQ(ok("strm id a '' b | vkmr count --header 1 -q"), "2\n");
  EXPECT_EQ(ok("vkmr --chunk-size 4 count abc"), "2  abc\n");
  EXPECT_EQ(ok("vkmr count </dev/null"), "0\n");
}

}  // namespace
}  // namespace vkmr::test
