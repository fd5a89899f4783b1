// `vkmr --diff` and `vkmr repair` on damaged copies, with sources on disk and on local servers.

#include <map>
#include <random>

#include "cli/commands_fixture.hpp"
#include "formats/tree_layout.hpp"

namespace vkmr::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

using Files = std::map<std::string, std::string>;

/// The folder `good` has the tree `t`, and its file `big` has the tree `big.tree`.
class Repairs : public Commands {
 protected:
  Repairs() {
    ok("mkdir -p good/sub; seq 100000 >good/big; echo a >'good/sub/a #?%.txt'; : >good/empty; "
       "vkmr sum --save-tree t good >SUMS; vkmr sum --save-tree big.tree good/big; cp -r good "
       "copy");
  }

  static std::string flip(const std::string& file, const std::string& offsets) {
    return formatted(
        "for at in {}; do printf x | dd of={} bs=1 seek=$at conv=notrunc status=none; done; ",
        offsets, file);
  }

  /// The repair must make `copy` equal to `good`. Returns its messages.
  std::string mends(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    ok("diff -r good copy");
    return outcome.err;
  }

  /// The repair must fail with `cause`, and print no root.
  void leaves(const std::string& command, int status, const std::string& cause) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, status) << command;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(cause)) << command;
    EXPECT_THAT(outcome.out, ::testing::Not(::testing::ContainsRegex("[0-9a-f]{64}")));
  }

  void write_folder(const std::string& folder, const Files& files) const {
    fs::remove_all(shell_.path(folder));
    for (const auto& [path, bytes] : files) {
      const std::string name = formatted("{}/{}", folder, path);
      fs::create_directories(shell_.path(name).parent_path());
      shell_.write(name, bytes);
    }
  }
};

constexpr std::size_t kChunk = 64;

Files random_files(std::mt19937& random) {
  Files files;
  for (int i = 0; i < 12; ++i) {
    std::string& bytes = files[formatted("d{}/{}", random() % 4, i)];
    bytes.resize(random() % 3 == 0 ? random() % 3 * kChunk : random() % 2000);
    // Zeros make equal chunks, which must not be taken for each other.
    if (random() % 2 == 0)
      for (char& byte : bytes) byte = static_cast<char>(random());
  }
  files["intact"] = "this shows that the folder is a copy";
  return files;
}

/// Damages the file, and returns its change and ranges as JSON, or nothing.
std::string damage(std::string& bytes, std::mt19937& random) {
  const std::size_t size = bytes.size();
  if (size == 0 || random() % 3 == 0) return "";
  if (random() % 2 == 0) {
    bytes.resize(random() % size);
    // No hash says anything about a part of the first chunk.
    return formatted(R"("{}",[[{},{}]])",
                     bytes.empty() || bytes.size() >= kChunk ? "incomplete" : "changed",
                     bytes.size() / kChunk * kChunk, size);
  }
  std::vector<std::pair<std::size_t, std::size_t>> ranges;
  for (std::size_t begin = random() % size / kChunk * kChunk; begin < size;
       begin += kChunk * (1 + random() % 4)) {
    const std::size_t end = std::min(begin + kChunk, size);
    bytes[begin + random() % (end - begin)] ^= 1;
    if (ranges.empty() || ranges.back().second != begin) ranges.emplace_back(begin, end);
    ranges.back().second = end;
  }
  std::vector<std::string> texts;
  texts.reserve(ranges.size());
  for (const auto& [begin, end] : ranges) texts.push_back(formatted("[{},{}]", begin, end));
  return formatted(R"("changed",[{}])", joined(texts, ","));
}

TEST_F(Repairs, ListAndMendExactlyTheDamageOfRandomFolders) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Files good = random_files(random);
    const std::string replaced = formatted("d{}", random() % 8);
    Files copy;
    Files changes;
    for (auto [path, bytes] : good) {
      const bool is_replaced = path.starts_with(replaced);
      if (is_replaced) {
        copy[replaced] = "x";
        changes[replaced] = R"("new",[[0,1]])";
      }
      if (is_replaced || (path != "intact" && random() % 5 == 0)) {
        changes[path] =
            bytes.empty() ? R"("missing",[])" : formatted(R"("missing",[[0,{}]])", bytes.size());
        continue;
      }
      const std::string change = path == "intact" ? "" : damage(bytes, random);
      if (!change.empty()) changes[path] = change;
      copy[path] = bytes;
    }
    write_folder("good", good);
    write_folder("copy", copy);
    std::string expected;
    for (const auto& [path, change] : changes) expected += formatted("[\"{}\",{}]\n", path, change);
    ok(formatted("vkmr sum --chunk-size {} --save-tree t good", kChunk));
    EXPECT_EQ(run("vkmr --json --diff t copy | jq -c '[.path, .change, .bytes]'").out, expected);
    mends(formatted("vkmr repair --tree t --from good copy {}",
                    copy.contains(replaced) ? "--force" : ""));
  }
}

TEST_F(Repairs, FetchOnlyWhatIsWrongAndPrintTheRoot) {
  const std::string report = ok(flip("copy/big", "0 20000 300000") +
                                "vkmr repair --json --tree t --expect SUMS --from good copy | "
                                "jq -r '.root, .fetched, .written'");
  EXPECT_EQ(report, ok("sed 's/.* = //' SUMS") + "49152\n49152\n");
  mends("vkmr repair --tree t --from nowhere copy");
  mends("rm -r copy; vkmr repair --tree t --from good copy");
  for (const char* size : {"0", "5", "20000"})
    mends(formatted("truncate -s {} copy/big; vkmr repair --tree big.tree --from good copy/big",
                    size));
  mends("rm copy/big; vkmr repair --tree big.tree --from good/big copy/big");
}

TEST_F(Repairs, MakeAGoodCopyOfTwoDamagedOnes) {
  ok("cp -r good one; cp -r good two; : >copy/big; " + flip("one/big", "5 40000") +
     flip("two/big", "90000") + "truncate -s 100000 two/big");
  leaves("vkmr repair --tree t --from one copy", 1,
         "changed     big: bytes 0..16384, 32768..49152");
  EXPECT_EQ(ok("tr -dc x <copy/big"), "");
  EXPECT_THAT(mends("vkmr repair --tree t --from one --from two copy"),
              HasSubstr("one/big: 2 chunks did not match"));
}

TEST_F(Repairs, LoseNothingByDefault) {
  ok(flip("copy/big", "7") +
     "echo mine >copy/notes; echo more >>copy/empty; rm -r copy/sub; "
     "echo mine >copy/sub; cp -r copy before");
  leaves("vkmr repair --tree t --dry-run copy", 1, "5 files: 1 missing, 2 new, 2 changed");
  leaves("vkmr repair --tree t --expect $ROOT --from good copy", 1, "the root is");
  ok("diff -r before copy");
  leaves("vkmr repair --tree t --from good copy", 1, "--force cuts them off");
  ok("cmp good/big copy/big; diff -r -x big before copy");
  leaves("vkmr repair --tree t --from good --force copy", 1, "new         notes\n1 file:");
  mends("rm copy/notes; vkmr repair --tree t --from good copy");

  ok("mkdir home; seq 2 5 >home/big; seq 7 9 >short; seq 5 99999 >long; vkmr sum home short long "
     ">OTHERS");
  for (const char* other : {"t home", "big.tree long", "big.tree short"})
    leaves(formatted("vkmr repair --from good --tree {}", other), 2, "nothing in it matches");
  ok("vkmr -c OTHERS; vkmr repair --tree big.tree --from good/big --force short; cmp short "
     "good/big");
}

TEST_F(Repairs, TakeNoZerosForASignOfACopy) {
  ok("for name in disk other; do truncate -s 64K $name; echo $name >>$name; done; "
     "truncate -s 64K zeros; vkmr sum --save-tree t disk; vkmr sum --save-tree zeros.tree zeros");
  leaves("vkmr repair --tree t --from disk other", 2, "nothing in it matches");
  leaves("vkmr repair --tree t --dry-run other", 1, "a repair may need --force");
  ok("cp zeros flipped; " + flip("flipped", "5") +
     "vkmr repair --tree zeros.tree --from zeros flipped; cmp zeros flipped");
  mends(
      "truncate -s 0 copy/big; truncate -r good/big copy/big; "
      "vkmr repair --tree big.tree --from good copy/big");
}

TEST_F(Repairs, FinishDownloadsThatStoppedWithinTheirFirstChunk) {
  ok("cp -r good bad; " + flip("bad/big", "900") + "rm -r copy/*; head -c 99 good/big >copy/big");
  leaves("vkmr repair --tree t --from bad copy", 2, "nothing in it matches");
  mends("vkmr repair --tree t --from bad --from good copy");
}

TEST_F(Repairs, CutNothingForASizeThatTheRootDoesNotCover) {
  std::string tree = shell_.read("big.tree");
  TreeHead head = parse_tree_head(tree.substr(0, kTreeHeadSize));
  head.short_chunk_size -= 100;
  shell_.write("bad", tree.replace(0, kTreeHeadSize, format_tree_head(head)));
  fails(flip("copy/big", "5") + "vkmr repair --tree bad --from good --force copy/big", 2,
        "does not fit its hashes");
  EXPECT_EQ(shell_.read("copy/big").size(), shell_.read("good/big").size());
}

TEST_F(Repairs, GoPastDanglingLinks) {
  leaves("ln -s nowhere copy/link; rm copy/big; vkmr --diff t copy", 1, "new         link");
  leaves("vkmr repair --tree t --from good copy", 1, "new         link\n1 file:");
  ok("cmp good/big copy/big");
}

TEST_F(Repairs, CompareTheChunksOfAFileThatLooksLikeAState) {
  ok("vkmr --save-state state abc; vkmr sum --save-tree t state; vkmr --diff t state");
}

TEST_F(Repairs, WriteNeitherThroughLinksNorIntoOtherHardLinks) {
  ok("mkdir outside; cp good/big outside/big; " + flip("outside/big", "9") +
     "cp -r outside before; rm -r copy/big copy/sub; ln -s ../outside/big copy/big; "
     "ln -s ../outside copy/sub; ln -s copy link");
  leaves("vkmr repair --tree t --from good copy", 1, "symbolic link");
  for (const char* name : {"link", "link/", "link/."})
    leaves(formatted("vkmr repair --tree t --from good {}", name), 2, "it is a symbolic link");
  ok("vkmr repair --tree t --from good --force copy || test $? = 1");
  mends("rm -r copy/big copy/sub; ln outside/big copy/big; vkmr repair --tree t --from good copy");
  ok("diff -r before outside");
}

TEST_F(Repairs, UseNoTreeThatIsDamagedOrSaysTooLittle) {
  const std::string tree = shell_.read("t");
  ok("rm copy/big");
  for (std::size_t at = tree.find("big", 4096) - 17; at < tree.size(); at += at % 13 + 1) {
    std::string changed = tree;
    changed[at] ^= 1;
    shell_.write("bad", changed);
    fails("vkmr repair --tree bad --from good copy", 2, "bad: damaged tree");
  }
  fails("vkmr -r --save-tree plain good >/dev/null; vkmr repair --tree plain --from good copy", 2,
        "`vkmr sum --save-tree`");
  ok("test ! -e copy/big");
}

TEST_F(Repairs, WorkWithATreeOfRelease110) {
  fs::copy(source_folder() / "tests/cli/stored/1.1.0/chunks.tree", shell_.path(""));
  EXPECT_EQ(ok("printf abcde >five; printf abx >part; vkmr repair --tree chunks.tree --from five "
               "part >/dev/null && cat part"),
            "abcde");
}

TEST_F(Repairs, ThatAreKilledLoseNothing) {
  constexpr std::size_t kPiece = 512;
  ok("seq 600000 >good/big; vkmr sum --chunk-size 512 --save-tree t good; "
     "sed '0~150 y/0123456789/1234567890/' good/big | head -c 3000000 >copy/big || true");
  const std::string good = shell_.read("good/big");
  std::string before = shell_.read("copy/big");
  std::mt19937 random(1);
  for (int round = 0; round < 12; ++round) {
    ok(formatted("timeout -s KILL 0.{:03} vkmr repair --tree t --from good copy || test $? = 137",
                 1 + random() % 8 + static_cast<unsigned>(3 * round)));
    const std::string after = shell_.read("copy/big");
    ASSERT_GE(after.size(), before.size());
    for (std::size_t at = 0; at < after.size(); at += kPiece) {
      const std::string piece = after.substr(at, kPiece);
      ASSERT_TRUE(good.compare(at, piece.size(), piece) == 0 || before.substr(at, kPiece) == piece);
    }
    before = after;
  }
  mends("vkmr repair --tree t --from good copy");
}

TEST_F(Repairs, BearWithServersThatAreSlowCutOrIgnoreRanges) {
  for (const char* fault : {"slow,big,1", "cut,big,3", "503,big,1", "whole,big,9", "gzip,big,9",
                            "gzip-range,big,1", "early,big,9"}) {
    mends(flip("copy/big", "9 20000 400000") + "rm -r copy/sub; " +
          with_server(formatted("good {}", fault), "vkmr repair --tree t --from $URL copy"));
  }
  for (const auto& [fault, cause] : {std::pair("wrong,big,9", "/big: 1 chunk did not match"),
                                     {"late,big,9", "other bytes than were asked for"},
                                     {"404,big,9", "/big: it is missing"}}) {
    const std::string folder = formatted("good {}", fault);
    leaves(flip("copy/big", "9") + with_server(folder, "vkmr repair --tree t --from $URL copy"), 1,
           cause);
    mends(with_server(folder, "vkmr repair --tree t --from $URL --from good copy"));
  }
}

TEST_F(Repairs, TakeTheTreeAndJoinedRangesFromNginx) {
  if (run("PATH=$PATH:/usr/sbin command -v nginx").status != 0) GTEST_SKIP() << "it needs nginx";
  EXPECT_EQ(ok(flip("copy/big", "9 20000 400000") + "rm -r copy/sub; " +
               shell_word((source_folder() / "tests/support/nginx.sh").string()) +
               " . 'vkmr repair --tree $URL/t --expect SUMS --from $URL/good/ copy >/dev/null && "
               "sleep 0.1 && grep /big $ACCESS_LOG | cut -d \" \" -f 9,10'"),
            "206 32768\n206 16384\n");
  ok("diff -r good copy");
}

}  // namespace
}  // namespace vkmr::test
