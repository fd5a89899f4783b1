#include <utility>

#include "base/base64.hpp"
#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

class SavedTrees : public Commands {
 protected:
  void flip_bit(const std::string& name, std::size_t offset) const {
    std::string bytes = shell_.read(name);
    bytes.at(offset) ^= 4;
    shell_.write("damaged", bytes);
  }

  /// The tree `t` has `seq SIZE` or more.
  void expect_proofs_as_from_data(int size, const std::string& options) const {
    const std::string indexes = formatted("--index 0,{},{},{}", size / 2, size * 9 / 10, size - 1);
    std::vector<std::string> requests{indexes, formatted("--record {}", size)};
    if (size < 1000) requests.emplace_back("--all");
    if (options == "--scheme rfc6962") {
      for (const int old_size : {0, 1, size * 2 / 3, size})
        requests.push_back(formatted("--consistency {}", old_size));
    }
    for (const std::string& request : requests) {
      ok(
          formatted("cmp <(vkmr prove --tree t --size {0} {1}; echo $?) "
                    "<(seq {0} | vkmr prove {2} {1}; echo 0)",
                    size, request, options));
    }
  }
};

TEST_F(SavedTrees, GiveTheProofsOfTheDataAtEverySizeAndAcrossResumes) {
  for (const SchemeId scheme : kStreamingSchemes) {
    const std::string options = formatted("--scheme {}", scheme_name(scheme));
    ok("seq 1 | vkmr --save-tree t " + options);
    int last = 1;
    for (const int size : {2, 255, 256, 257, 700, 65535, 65536, 65537, 66000}) {
      SCOPED_TRACE(size);
      const std::string root =
          ok(formatted("seq {} {} | vkmr --resume t --save-tree t", last + 1, size));
      EXPECT_EQ(ok(formatted("seq {} | vkmr --save-tree whole {}; cmp t whole", size, options)),
                root);
      expect_proofs_as_from_data(size, options);
      expect_proofs_as_from_data(std::exchange(last, size), options);
    }
    EXPECT_EQ(ok("vkmr merge t"), counting_root(scheme, last) + "\n");
    expect_proofs_as_from_data(256, options);
  }
}

TEST_F(SavedTrees, AreTheSameFromEveryEngine) {
  ok("seq 67000 >data; vkmr --device reference --save-tree t data; head -n 301 data | vkmr "
     "--save-tree start");
  for (const char* device : {"cpu --batch-size 100", "cpu --cross-check", "vulkan",
                             "vulkan --slice-size 128", "vulkan --reduction plain --cross-check"}) {
    ok(formatted("cat data | vkmr --device {} --save-tree u && cmp t u", device));
    ok(formatted("vkmr --device {} --resume start --skip-saved --save-tree u data && cmp t u",
                 device));
  }
  EXPECT_EQ(ok("vkmr merge start --json | jq .records"), "301\n");
}

TEST_F(SavedTrees, GiveEveryFormat) {
  ok("for i in 1 2 3 4 5; do printf '%064d\\n' $i; done >txids; vkmr --input txid --save-tree t "
     "txids");
  const std::string header =
      std::string(72, '0') +
      format_digest(
          parse_digest(ok("vkmr --input txid <txids").substr(0, 64), ByteOrder::display)) +
      std::string(24, '0');
  for (const std::string& request :
       {std::string("--records-from txids"), std::string("--index 2 --format electrum"),
        "--index 1,4 --format txoutproof --block-header " + header}) {
    EXPECT_EQ(ok("vkmr prove --tree t " + request), ok("vkmr prove --input txid txids " + request));
  }
  shell_.write("checkpoint", formatted("log\n3\n{}\n\n\xe2\x80\x94 log c2lnbmVk\n",
                                       to_base64(oracle::root(SchemeId::rfc6962, kAbc))));
  ok("strm a b c d | vkmr --scheme rfc6962 --save-tree t; cat t | "
     "vkmr prove --tree - --size 3 --record b --format tlog --checkpoint checkpoint | "
     "vkmr verify --checkpoint checkpoint --record b");
}

TEST_F(SavedTrees, BringTheirOptions) {
  ok("strm id 61 62 >hex; vkmr --input hex --header 1 --scheme rfc6962 --save-tree t hex");
  ok("vkmr prove --tree t --record 62 | jq -e '.index == 1'");
  fails("strm 63 | vkmr --resume t", 2, "say whether the new input has one too");
  EXPECT_EQ(ok("strm 63 | vkmr --resume t --header 0"), ok("echo $LOG_ROOT"));
  EXPECT_EQ(ok("echo 63 >>hex; vkmr --resume t --skip-saved <hex"), ok("echo $LOG_ROOT"));
  fails("vkmr prove --tree t --all --scheme bitcoin", 2, "t: its scheme is rfc6962, not bitcoin");
  fails("vkmr prove --tree t --all --input text", 2,
        "t: it was saved with --input hex, not with --input text");

  ok("mkdir f; echo 1 >f/x; echo 2 >f/y; vkmr -r --save-tree t f");
  EXPECT_EQ(ok("vkmr prove --tree t --path y f"), ok("vkmr prove -r --path y f"));
  ok("vkmr --concat --save-tree t abc abc; cat abc abc | vkmr --save-tree u; cmp t u");
}

TEST_F(SavedTrees, RefuseWhatTheyCannotDo) {
  ok("vkmr --save-tree t --save-state s abc; cp t before");
  fails("vkmr --save-tree abc <abc", 2, "abc: it is not a saved tree, so it is not replaced");
  fails("vkmr --save-tree s abc", 2, "s: it is not a saved tree");
  fails("vkmr --save-tree t before", 2, "before: it is a saved tree, not data");
  fails("vkmr --diff abc --concat abc t", 2, "t: it is a saved tree, not data");
  fails("vkmr --diff t .", 2, "it is a folder, so both sides need -r");
  fails("vkmr --save-state t abc", 2, "t: ");
  fails("vkmr --resume s --save-tree t abc", 2, "s: it is a state, which has no leaves");
  fails("vkmr --save-tree t abc --expect $LOG_ROOT", 1, "the root is");
  fails("vkmr --resume t --save-tree t abc --expect $LOG_ROOT", 1, "the root is");
  fails("vkmr --save-tree t </dev/null", 2, "no records");
  fails("vkmr prove --tree abc --all", 2, "abc: not a saved tree");
  fails("vkmr prove --tree t --index 3", 2, "past the end");
  fails("vkmr prove --tree t --size 2 --record c", 2, "not among the 2 records");
  fails("vkmr prove --tree t --size 4 --all", 2, "size 4 is past the end");
  fails("sed '1s/1/3/' t >later; vkmr prove --tree later --all", 2, "version 3");
  ok("cmp t before");
}

TEST_F(SavedTrees, ShowDamageWhereverItIs) {
  ok("seq 600 >data; vkmr --save-tree t data");
  const std::size_t size = shell_.read("t").size();
  // The head's parts, both full tiles, the one above them, and the last.
  for (const std::size_t offset :
       std::vector<std::size_t>{0, 20, 40, 500, 512, 540, 4090, 4096, 4096 + 8192, 4096 + 8192 + 32,
                                4096 + 2 * 8192, size - 1}) {
    SCOPED_TRACE(offset);
    flip_bit("t", offset);
    for (const char* command :
         {"prove --tree damaged --all >/dev/null", "--diff damaged data", "--diff t damaged"})
      fails(formatted("vkmr {}", command), 2, "damaged: damaged tree");
  }
  flip_bit("t", 4096);
  fails("vkmr --resume damaged --save-tree copy abc", 2, "damaged: damaged tree");
  fails("vkmr prove --tree damaged --record 1", 2, "damaged: damaged tree");
  EXPECT_EQ(ok("vkmr prove --tree damaged --index 300"), ok("vkmr prove data --index 300"));
  for (const std::size_t length : {std::size_t{12}, std::size_t{4000}, size - 1})
    fails(formatted("head -c {} t | vkmr --diff - data", length), 2, "damaged tree");
}

}  // namespace
}  // namespace vkmr::test
