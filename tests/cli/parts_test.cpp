#include "cli/commands_fixture.hpp"
#include "job/run/tree_builder.hpp"

namespace vkmr::test {
namespace {

// Data in several files, in archives, and in a file that grows.
class Parts : public Commands {
 protected:
  void expect_root(const std::string& command, const std::string& root) const {
    EXPECT_EQ(ok(command).substr(0, 64), root) << command;
  }

  const std::string abc_ = hex_root(SchemeId::bitcoin, kAbc);
};

TEST_F(Parts, EachEndsARecordAndHasItsOwnMarkAndHeader) {
  ok(R"(printf '\357\273\277id\r\na' >1; printf 'id\nb\n' | iconv -t UTF-16 >2; echo id >3; strm id c | gzip >4)");
  for (const char* device : {"auto", "vulkan", "cpu --cross-check"}) {
    EXPECT_EQ(ok(formatted("vkmr --concat -d --header 1 1 2 3 - --device {} <4", device)),
              abc_ + "\n");
  }
  ok("vkmr prove --concat -d --header 1 --record b 1 2 3 4 | vkmr verify --root $ROOT --size 3 "
     "--record b");
  EXPECT_EQ(ok("vkmr --concat --save-state s --json abc abc | jq -c '[.records, .bytes, .files]'; "
               "vkmr count --concat abc abc"),
            "[6,12,[\"abc\",\"abc\"]]\n6\n");
  fails("strm 00 11 >good; strm 00 0g >bad; vkmr --concat --input hex good bad", 2,
        "vkmr: bad: line 2:");
  fails("vkmr --concat abc missing", 2, "vkmr: missing: cannot open");
}

TEST_F(Parts, ChunksRunOnFromOneToTheNext) {
  ok("seq 90000 >all; split -b 7001 all part; : >partab-empty; gzip -k partac");
  for (const std::string size : {"1000", "300K"}) {
    const std::string root = ok("vkmr --chunk-size " + size + " <all").substr(0, 64);
    const std::string concat = "vkmr --concat --chunk-size " + size;
    expect_root("ulimit -n 20; " + concat + " $(ls part* | grep -v gz)", root);
    expect_root(concat + " --cross-check --device vulkan $(ls part* | grep -v gz)", root);
    expect_root(concat + " -d <(cat partaa) $(ls part* | grep -vx 'parta[ac]')", root);
  }
  fails("vkmr --concat --chunk-size 4 abc missing", 2, "vkmr: missing: cannot open");
}

TEST_F(Parts, ArchivesAreReadByTheirContent) {
  const std::string root = counting_root(SchemeId::bitcoin, 40000);
  for (const std::string tool : {"gzip", "zstd", "cat"}) {
    // Members may end anywhere, and be empty.
    ok(
        formatted("seq 40000 >all; {{ head -c 1001 all | {0}; {0} </dev/null; tail -c +1002 all | "
                  "{0}; }} >packed",
                  tool));
    for (const char* command : {"vkmr -d packed", "cat packed | vkmr -d --batch-size 64",
                                "vkmr -d --device vulkan --cross-check <packed"}) {
      expect_root(command, root);
    }
  }
  expect_root("iconv -t UTF-16 abc | gzip | vkmr -d", abc_);
}

TEST_F(Parts, ArchivesGoSideBySideOnEveryEngine) {
  ok("seq 40000 | split -l 9000 - part; gzip part*");
  for (const char* device : {"auto", "vulkan", "reference"}) {
    expect_root(formatted("vkmr -d --concat --threads 3 --device {} part*", device),
                counting_root(SchemeId::bitcoin, 40000));
  }
}

TEST_F(Parts, ACutOrDamagedArchiveHasNoRoot) {
  for (const std::string tool : {"gzip", "zstd"}) {
    // Enough to be decompressed on a thread of its own.
    std::string large = ok("rndm 1 80000 127 | " + tool + " -1");
    shell_.write("whole", large);
    expect_root("vkmr -d whole", ok("rndm 1 80000 127 | vkmr").substr(0, 64));
    shell_.write("followed", large + "x");
    shell_.write("cut", large + large.substr(0, 99));
    large[large.size() / 2] ^= 1;
    shell_.write("damaged", large);
    fails("vkmr -d followed cut damaged", 2, "damaged: the " + tool + " data is damaged");
    fails("{ seq 10000000 10600000; echo x; seq 999999; } | " + tool + " -1 | vkmr -d --input hex",
          2, "line 600002:");
    fails("cat cut | vkmr -d --save-state s --device vulkan", 2, "cut short");
    EXPECT_FALSE(std::filesystem::exists(shell_.path("s")));
  }
}

TEST_F(Parts, AFileThatHasGrownIsFollowed) {
  const std::string follow = "vkmr --resume s --save-state s --skip-saved ";
  ok("{ echo id; seq 65536; } >log; vkmr --header 1 --save-state s log");
  expect_root(follow + "--header 1 log", counting_root(SchemeId::bitcoin, 65536));

  expect_root("seq 65537 70000 >>log; " + follow + "--header 1 --cross-check log",
              counting_root(SchemeId::bitcoin, 70000));
  expect_root("seq 70001 70003 >>log; cat log | " + follow + "--header 1 --device vulkan",
              counting_root(SchemeId::bitcoin, 70003));
  expect_root(follow + "--header 0 --concat <(seq 5) <(seq 6 70002) <(seq 70003 70009)",
              counting_root(SchemeId::bitcoin, 70009));
  EXPECT_EQ(ok("seq 0 70010 | vkmr prove --resume s --skip-saved --all | jq .index"), "70009\n");
  fails("seq 0 70008 | " + follow, 1, "it has 70008 records, fewer than the 70009");
  fails("seq 2 80000 | " + follow, 1, "does not begin with");
  fails("vkmr --skip-saved abc", 2, "needs --resume");
}

TEST_F(Parts, ALastRecordThatHasGrownIsFoundOut) {
  for (const int count : {3, 12, 65536}) {
    for (const std::string& save :
         {formatted("seq {} | head -c -1 >log; vkmr --save-state s log", count),
          formatted("rndm 1 9999 127 >lines; head -c {} lines >log; cat log | vkmr --chunk-size 2 "
                    "--save-state s",
                    2 * count - 1)}) {
      const std::string follow = formatted("vkmr --resume s --skip-saved {} log",
                                           save.starts_with("seq") ? "" : "--chunk-size 2");
      const std::string root = ok(save).substr(0, 64);

      expect_root(follow, root);
      fails("echo 0 >>log; " + follow, 1, "does not begin with");
    }
  }
}

}  // namespace
}  // namespace vkmr::test
