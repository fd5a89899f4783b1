// `vkmr sum`, other tools' trees of one file, and check lists as people have them.

#include <fstream>
#include <random>

#include "base/text.hpp"
#include "cli/commands_fixture.hpp"
#include "support/vectors.hpp"

namespace vkmr::test {
namespace {

class Sums : public Commands {
 protected:
  Sums() { ok("mkdir -p f/sub; seq 10000 >f/sub/big; echo a >f/a"); }

  [[nodiscard]] std::string root_by(const std::string& command) const {
    return ok(command + " | sed 's/.* = //'").substr(0, 64);
  }
  [[nodiscard]] std::string root_of_file(const std::string& name,
                                         std::size_t chunk_size = 16384) const {
    return format_digest(oracle::chunk_root(SchemeId::rfc6962, shell_.read(name), chunk_size));
  }
};

TEST_F(Sums, AreOfEveryByteOfFilesAndFolders) {
  const std::string file = root_of_file("f/sub/big");
  const std::string folder =
      hex_root(SchemeId::rfc6962, {root_of_file("f/a") + "  a", file + "  sub/big"});
  EXPECT_THAT(file, ::testing::StartsWith("8f01bd682632b806"));
  EXPECT_THAT(folder, ::testing::StartsWith("0e1debc9a81f9b42"));
  shell_.write("empty", "");
  EXPECT_EQ(
      ok("vkmr sum f/sub/big f empty | tee SUMS"),
      formatted("VKMR-1 scheme=rfc6962 records=3 chunk-size=16384 (f/sub/big) = {}\n"
                "VKMR-1 scheme=rfc6962 records=2 chunk-size=16384 recursive links=follow (f) = {}\n"
                "VKMR-1 scheme=rfc6962 records=0 chunk-size=16384 (empty) = {}\n",
                file, folder, root_of_file("empty")));
  EXPECT_EQ(ok("vkmr -c SUMS"), "f/sub/big: OK\nf: OK\nempty: OK\n");
  EXPECT_EQ(ok("seq 10000 | vkmr sum"), file + "\n");
  EXPECT_EQ(root_by("vkmr sum --chunk-size 1000 f/sub/big"), root_of_file("f/sub/big", 1000));
  for (const char* same : {"vkmr -r --chunk-size 16K f", "vkmr sum --device vulkan --cross-check f",
                           "vkmr sum --cross-check --json f | jq -r .root",
                           "vkmr sum --expect \"$(grep '(f)' SUMS)\" f/"})
    EXPECT_EQ(root_by(same), folder) << same;

  fails("printf '\\0' >>f/a; vkmr sum --expect " + folder + " f", 1, "the root is");
  fails("vkmr sum --scheme bitcoin f", 2, "needs --scheme rfc6962");
  fails("vkmr sum --header 1 abc", 2, "--header");
  fails("vkmr f/a", 2, "`vkmr sum`");
  fails("mkdir p; ln -s /proc/version p; vkmr sum p", 2,
        "p: version: it changed while it was read, or it misstates");
}

TEST_F(Sums, OfAFileInSeveralRunsAreThoseOfOne) {
  ok("mkdir g; echo a >g/0; rndm 1 17000 127 >g/1; echo b >g/2");
  std::vector<std::string> records;
  for (const char* name : {"0", "1", "2"})
    records.push_back(
        formatted("{}  {}", root_by(formatted("vkmr sum --chunk-size 1 g/{}", name)), name));
  EXPECT_EQ(root_by("vkmr sum --chunk-size 1 g"), hex_root(SchemeId::rfc6962, records));
}

TEST_F(Sums, LeaveOutWhatIsExcludedAndSaySoInTheirTag) {
  const std::string clean = root_by("vkmr sum f");
  const std::string plain = root_by("vkmr -r f");
  ok("mkdir f/.git; echo x >f/.git/HEAD; echo x >'f/sub/a (1).tmp'; ln -s nowhere f/lock");
  const std::string patterns = " --exclude .git/ --exclude '* (*).tmp' --exclude /lock f";
  EXPECT_EQ(root_by("vkmr sum" + patterns + " | tee SUMS"), clean);
  EXPECT_EQ(root_by("vkmr -r" + patterns), plain);
  EXPECT_THAT(shell_.read("SUMS"), HasSubstr(" exclude=.git/%0A*%20%28*%29.tmp%0A/lock (f)"));
  EXPECT_EQ(
      ok("echo y >f/.git/more; vkmr -c SUMS; vkmr sum --expect SUMS" + patterns + " >/dev/null"),
      "f: OK\n");
  fails("vkmr sum --expect SUMS --exclude a f", 2, "it was saved with --exclude .git/");
  fails("vkmr sum --exclude '*' f", 2, "no files that --exclude leaves in");
}

TEST_F(Sums, ProveAFileThatTheRecipientHashes) {
  ok("vkmr sum f >SUMS; vkmr prove --path sub/big f >p; vkmr --tag -r f >PLAIN; vkmr prove -r "
     "--path a f >q");
  const std::string bare = root_by("cat SUMS");
  EXPECT_EQ(ok("cd f; vkmr verify --root ../SUMS --path ./sub/big ../p; vkmr verify --root "
               "../PLAIN --path a ../q; "
               "vkmr verify --root " +
               bare + " --path sub/big ../p"),
            "OK: 1 proof\nOK: 1 proof\nOK: 1 proof\n");
  ok("cp f/sub/big copy; vkmr verify --root SUMS --path sub/big --record-file copy p");
  fails("vkmr verify --root SUMS --record-file copy p", 1, "give --path NAME");
  fails("vkmr verify --root SUMS --path copy p", 1, "wrong leaf");
  fails("echo >>copy; vkmr verify --root SUMS --path sub/big --record-file copy p", 1,
        "wrong leaf");
}

TEST_F(Sums, InOtherToolsSchemesHaveALineForEachFileAndNothingMore) {
  EXPECT_EQ(ok(": >f/empty; vkmr sum --scheme bittorrent f >T; vkmr sum --scheme fsverity --salt "
               "AB f >>T; vkmr -c T"),
            "f/a: OK\nf/sub/big: OK\nf/a: OK\nf/empty: OK\nf/sub/big: OK\n");
  fails("vkmr sum --scheme bittorrent f/empty", 2, "an empty file has no root");
  fails("vkmr sum --scheme dmverity f/sub/big", 2, "last 3838 bytes unprotected");
  fails("vkmr sum --scheme bittorrent --salt 00 abc", 2, "--salt needs");
  fails("vkmr sum --scheme fsverity --chunk-size 1000 abc", 2, "a power of two");
  for (const std::string scheme : {"bittorrent", "dmverity", "fsverity"}) {
    for (const char* command : {"prove --all", "--save-state s", "--diff abc",
                                "verify --root $ROOT", "sum --expect $ROOT f"})
      fails(formatted("vkmr {} --scheme {} abc", command, scheme), 2,
            formatted("the {} scheme has no", scheme));
  }
  fails("vkmr sum --scheme bittorrent --save-tree t abc", 2, "saved trees");
  fails("vkmr sum --scheme fsverity --save-tree f/sub/big abc", 2, "not replaced");
  ok("for i in 1 2; do vkmr sum --scheme fsverity --save-tree t f/sub/big; done");
  ok("for i in 1 2; do vkmr sum --scheme fsverity --chunk-size 512 --save-tree u f/sub/big; done");
}

TEST_F(Sums, DoNotTakeALevelOfHashesForTheFile) {
  ok("head -c 32K f/sub/big >two; for part in head tail; do $part -c 16K two | openssl dgst "
     "-binary; done >level");
  const std::string root = root_by("vkmr sum --scheme bittorrent two | tee T");
  fails("vkmr sum --expect T level", 1, "it has 1 record, not 2");
  fails("vkmr sum --scheme bittorrent --expect " + root + " level", 1, "top two nodes");
}

class PeerTools : public Sums {
 protected:
  /// Calls `compare` with the file `data` in sizes at the edges of blocks and levels, and random
  /// ones.
  void for_sizes(std::size_t unit, const std::function<void()>& compare) {
    std::mt19937 random(1);
    for (const std::size_t size : {std::size_t{4096}, std::size_t{524288}, 528384 + random() % 9000,
                                   4096 + random() % 90000, random() % 3000000}) {
      ok(formatted(
          "rndm {0} 60000 127 | dd iflag=fullblock,count_bytes count={0} of=data || test -s data",
          round_up(size, unit)));
      SCOPED_TRACE(size);
      compare();
    }
  }
};

TEST_F(PeerTools, FsverityAgrees) {
  if (run("command -v fsverity").status != 0) GTEST_SKIP() << "fsverity is not installed";
  for_sizes(1, [&] {
    for (const auto& [size, salt] : {std::pair("4096", ""), {"1024", "abcdef"}}) {
      const std::string options = *salt != '\0' ? formatted(" --salt={}", salt) : "";
      EXPECT_EQ(
          root_by(formatted(
              "rm -f ours; vkmr sum --scheme fsverity --chunk-size {}{} --save-tree ours data",
              size, options)),
          root_by(
              formatted("fsverity digest --compact --block-size={}{} --out-merkle-tree=theirs data",
                        size, options)));
      ok("cmp ours theirs");
    }
  });
}

TEST_F(PeerTools, VeritysetupAcceptsTheHashFile) {
  const std::string tool = "PATH=$PATH:/usr/sbin:/sbin; ";
  if (run(tool + "command -v veritysetup").status != 0)
    GTEST_SKIP() << "veritysetup is not installed";
  for_sizes(4096, [&] {
    for (const char* command :
         {"vkmr sum --scheme dmverity --save-tree h data",
          "cat data | vkmr sum --scheme dmverity --chunk-size 512 --salt 0102 --save-tree h"})
      ok(formatted("{}veritysetup verify data h {}", tool, root_by(command)));
  });
  EXPECT_NE(run(tool + "veritysetup verify data h $ROOT").status, 0);
}

TEST_F(PeerTools, LibtorrentAgrees) {
  if (run("/usr/bin/python3 -c 'import libtorrent'").status != 0)
    GTEST_SKIP() << "libtorrent is not installed";
  for_sizes(1, [&] {
    EXPECT_EQ(root_by("vkmr sum --scheme bittorrent data"), root_by(R"(/usr/bin/python3 -c '
import libtorrent as lt
files = lt.file_storage()
lt.add_files(files, "data")
torrent = lt.create_torrent(files, 0, lt.create_torrent.v2_only)
lt.set_piece_hashes(torrent, ".")
print(torrent.generate()[b"info"][b"file tree"][b"data"][b""][b"pieces root"].hex())')"));
  });
}

TEST_F(Sums, GiveTheVectorsOfFileTrees) {
  VKMR_SKIP_WITHOUT_VECTORS();
  std::ifstream table(vectors_folder() / "file-trees.tsv");
  std::string line;
  std::getline(table, line);
  ok("seq 9000000 >all");
  int checked = 0;
  while (std::getline(table, line)) {
    const std::vector<std::string> cells = split(line, "\t");
    const std::string scheme = cells[0].substr(0, cells[0].find('_'));
    const bool is_tree = scheme != cells[0];
    const std::uint64_t size = parse_unsigned(cells[2]).value();
    // vkmr has one block size, and makes its own UUID.
    if (size > 65 * kMiB || cells[1].find("hashblock=1024") != std::string::npos ||
        cells[1].find("uuid=") != std::string::npos)
      continue;
    std::string command = formatted("rm -f t; head -c {} all | vkmr sum --scheme {}", size, scheme);
    std::uint64_t block = 4096;
    for (const std::string& word : split(cells[1], " ")) {
      if (word.starts_with("salt=")) command.append(" --").append(word);
      if (word.starts_with("block="))
        command += formatted(" --chunk-size {}", block = parse_unsigned(word.substr(6)).value());
    }
    if (is_tree)
      command += formatted(" --save-tree t >/dev/null && tail -c +{} t | sha256sum",
                           scheme == "dmverity" ? block + 1 : 1);
    if (cells[3] == "none" || (scheme == "dmverity" && size % block != 0)) {
      EXPECT_EQ(run(command).status, 2) << line;
    } else {
      EXPECT_EQ(root_by(command), cells[3]) << line;
      ++checked;
    }
  }
  EXPECT_GT(checked, 70);
}

using PeoplesLists = Commands;

TEST_F(PeoplesLists, MayHaveOneSpaceOrATab) {
  EXPECT_EQ(ok("cp abc x; printf \"$ROOT abc\\n$ROOT\\tx\\r\\n\" | vkmr -c"), "abc: OK\nx: OK\n");
  EXPECT_EQ(ok("printf \"$ROOT a\\n$LOG_ROOT\\tb c\\n\" | vkmr --input hash"),
            ok("strm $ROOT $LOG_ROOT | vkmr --input hash"));
  for (const char* second : {"$ROOT", "0x$LOG_ROOT", "x $LOG_ROOT,"})
    fails(formatted("echo $ROOT {} | vkmr --input hash", second), 2, "line 1");
}

TEST_F(PeoplesLists, AreToldOfANameThatNearlyExists) {
  ok("mkdir d; cp abc d/x; cp abc caf\xc3\xa9");
  for (const auto& [name, cause] : {std::pair("d\\x", "backslash"),
                                    {"cafe\xcc\x81", "other Unicode form"},
                                    {"abc ", "trailing spaces"}}) {
    const Outcome outcome = run(formatted("echo $ROOT' *{}' | vkmr -c", name));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(PeoplesLists, FromSha256sumAreNamedAndNeverPass) {
  for (const char* list :
       {"sha256sum abc abc", "sha256sum --tag abc", "printf 'a\\0' >bin; sha256sum bin"})
    fails(formatted("{} | vkmr -c", list), 2, "these are SHA-256 sums");
  // The SHA-256 of this file is the root of the record a.
  const Outcome forged =
      run("echo a >x; vkmr x >S; printf a | openssl dgst -binary >x; sha256sum -c --quiet S && "
          "vkmr -c S");
  EXPECT_NE(forged.status, 0);
  EXPECT_THAT(forged.out, HasSubstr("x: FAILED"));
}

TEST_F(Sums, ReplaceNeitherTheirInputNorDataBehindHashes) {
  fails("vkmr sum --save-tree t abc >/dev/null; vkmr sum --save-tree t ./t", 2, "this run's input");
  const std::string save = "vkmr sum --scheme dmverity --save-tree hashes image";
  ok(formatted("truncate -s 1M image; {0}; {0}; echo data >>hashes", save));
  fails(save, 2, "not known to be a hash file");
}

TEST_F(Sums, CheckUntaggedLinesWithTheirOwnDefaults) {
  ok(R"sh(mkdir d; seq 9 >d/f; vkmr sum --json abc d | jq -r '"\(.root)  \(.file)"' >LIST)sh");
  EXPECT_EQ(ok("vkmr sum -c LIST"), "abc: OK\nd: OK\n");
  fails("sha256sum abc | vkmr sum -c", 2, "these are SHA-256 sums");
  // This file's SHA-256 is the root of the one that was listed.
  EXPECT_EQ(run(R"(printf '\0a\nb\nc\n' >abc; vkmr sum -c LIST)").status, 1);
}

TEST_F(Sums, RefuseGzipWithReservedFlags) {
  fails(R"(gzip <abc >z; printf '\40' | dd of=z bs=1 seek=3 conv=notrunc status=none; vkmr -d z)",
        2, "a header is invalid");
}

}  // namespace
}  // namespace vkmr::test
