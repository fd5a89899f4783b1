#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "base/base64.hpp"
#include "base/format.hpp"
#include "cli/commands_fixture.hpp"
#include "support/vectors.hpp"

namespace vkmr::test {
namespace {

class ProofCommands : public Commands {
 protected:
  ProofCommands() {
    shell_.write("checkpoint", formatted("log\n3\n{}\n\n\xe2\x80\x94 log c2ln\n",
                                         to_base64(oracle::root(SchemeId::rfc6962, kAbc))));
  }

  /// Holds a device's proofs to the reference's, over many batches and slices.
  void check_device(const std::string& device, SchemeId scheme) const {
    const std::string prove = formatted("vkmr prove --scheme {} ", scheme_name(scheme));
    std::vector<std::string> subjects{"--all", "--index 2998,0,255,256,1023,1024,2815,2816",
                                      "--record 2049", "--resume 300.state --index 300,511,3298"};
    if (scheme == SchemeId::rfc6962) subjects.emplace_back("--consistency 1280");
    ok(formatted("seq 2999 > long; seq 300 | vkmr --scheme {} --save-state 300.state",
                 scheme_name(scheme)));
    for (const std::string& subject : subjects) {
      ok(formatted(
          "{0}{1} --device reference long > expected && cat long | "
          "{0}{1} --device {2} --threads 3 --slice-size 256 --batch-size 4096 | cmp - expected",
          prove, subject, device));
    }
    EXPECT_EQ(ok(formatted("{}--all long | vkmr verify --scheme {} --root {}", prove,
                           scheme_name(scheme), counting_root(scheme, 2999))),
              "OK: 2999 proofs\n");
  }
};

TEST_F(ProofCommands, SmallCases) {
  EXPECT_EQ(ok("vkmr prove --index 2 abc | jq -r '.path[][:16]'"),
            "6632753d6ca30fea\nb767a3a12f5f8bb1\n");
  EXPECT_EQ(ok("vkmr prove --index 2 < abc | vkmr verify --root $ROOT --record c"),
            "OK: 1 proof\n");
  EXPECT_EQ(ok("strm a | vkmr prove --index 0 | tee one | jq -c .path"), "[]\n");
  ok("vkmr verify one --record a --root " + hex_root(SchemeId::bitcoin, {"a"}));
  EXPECT_EQ(ok("strm a b a c | vkmr prove --record a | tee two | jq -c .index"), "0\n2\n");
  EXPECT_EQ(ok("jq -c .path two | uniq | wc -l"), "2\n");
  EXPECT_EQ(ok("vkmr prove --index 2,0 --index 1 abc | jq -c .index"), "2\n0\n1\n");
  fails("vkmr prove --index 0,3 abc", 2, "index 3 is past the end: the tree has 3 records");
  fails("vkmr prove --record d abc", 2, "not among the 3 records");
}

TEST_F(ProofCommands, TheCpuAgreesWithTheReference) {
  for (const SchemeId scheme : kStreamingSchemes) check_device("cpu", scheme);
}

TEST_F(ProofCommands, VulkanAgreesWithTheReference) {
  if (run("vkmr --device vulkan abc").status != 0) GTEST_SKIP() << "there is no Vulkan device";
  for (const SchemeId scheme : kStreamingSchemes) check_device("vulkan", scheme);
}

TEST_F(ProofCommands, VerifySaysWhatWasWrong) {
  ok("vkmr prove --index 2 abc > proof");
  const auto damaged = [&](const std::string& edit, const std::string& message) {
    fails("jq '" + edit + "' proof | vkmr verify --root $ROOT", 1, "line 1: wrong " + message);
  };
  damaged(".index = 3", "index");
  damaged(".index = 3 | .size = 4", "index");
  damaged(".path += [.root]", "length");
  damaged(".path[1] = .root", "root");
  fails("vkmr verify proof --root $ROOT --record b", 1, "proof: line 1: wrong leaf");
  fails("vkmr verify proof --root $LOG_ROOT", 1, "wrong root");
  fails("vkmr verify proof --checkpoint checkpoint", 1, "wrong scheme");
  fails("{ cat proof; sed s/:2,/:1,/ proof; } | vkmr verify --root $ROOT", 1, "line 2: wrong");
  fails("vkmr verify --root $ROOT", 2, "standard input: no proofs");
  fails("vkmr verify --root $ROOT abc", 2, "abc: line 1: not a proof in a known format");
  fails("vkmr verify --root $ROOT absent", 2, "absent: cannot open");
  fails("{ tr '\\0' 0 < /dev/zero || :; } | vkmr verify --root $ROOT", 2, "the limit is 8 MiB");
}

TEST_F(ProofCommands, TheSchemeKeepsOneTreesRootFromVouchingForAnother) {
  // The second hash of this bitcoin root is that of an rfc6962 leaf, as its input starts with 00.
  ok("strm 4fb0382e7a9df42093dbed33917bf0ba9dc0709303282403b386a2819a3eac | "
     "vkmr --scheme rfc6962 --input hex > root; strm a b c 243 | vkmr prove --index 0 > proof");
  const std::string verify = "vkmr verify proof --root $(cat root) --record a ";
  EXPECT_EQ(ok(verify + "--scheme bitcoin --size 4"), "OK: 1 proof\n");
  fails(verify + "--scheme rfc6962", 1, "wrong scheme: the proof is in bitcoin, not rfc6962");
  fails(verify + "--size 1", 1, "wrong size: the proof is for a tree of 4 records, not 1");
}

TEST_F(ProofCommands, ABareRootIsOfTheDefaultScheme) {
  for (const std::string scheme : {"rfc6962", "keccak"}) {
    const std::string verify = formatted(
        "vkmr prove --scheme {0} --all abc | vkmr verify --root $(vkmr --scheme {0} <abc)", scheme);
    fails(verify, 1, "not bitcoin; if your root is in that scheme, give --scheme " + scheme);
    EXPECT_EQ(ok(formatted("{} --scheme {}", verify, scheme)), "OK: 3 proofs\n");
  }
}

TEST_F(ProofCommands, TwoLeavesDoNotPassAsARow) {
  const std::string options = " --scheme keccak --types uint256,uint256 ";
  ok("strm 1,2 3,4 5,6 7,8 >rows; vkmr prove --all rows" + options + ">proofs");
  ok("head -n 1 proofs | jq '{value: ([.leaf, .path[0]] | sort), proof: .path[1:]}' >forged");
  const std::string verify = formatted("vkmr verify{0}--root $(vkmr{0}<rows) ", options);
  EXPECT_EQ(ok(verify + "--size 4 proofs"), "OK: 4 proofs\n");
  fails(verify + "--size 4 forged", 1, "wrong length");
  fails(verify + "forged", 2, "give --size");
}

TEST_F(ProofCommands, TheSizeKeepsANodeFromPassingForALeaf) {
  const std::string node = hex_root(SchemeId::bitcoin, {"a", "b"});
  ok(formatted("strm {} {} | vkmr prove --input hash --index 0 > forged", node,
               hex_root(SchemeId::bitcoin, {"c", "c"})));
  const std::string verify = "vkmr verify --root $ROOT --scheme bitcoin --leaf " + node;
  ok(verify + " forged");
  fails(verify + " --size 3 forged", 1, "wrong size");
  fails("jq '.size = 3' forged | " + verify + " --size 3", 1, "wrong length");
}

TEST_F(ProofCommands, TheSizeHoldsAFormatThatStatesNone) {
  ok("strm 61 62 63 | vkmr prove --input hex --index 2 --format electrum > proof");
  const std::string verify =
      "vkmr verify proof --record c --root " +
      format_digest(oracle::root(SchemeId::bitcoin, kAbc), ByteOrder::display);
  ok(verify + " --size 3");
  fails(verify + " --size 2", 1, "wrong index");
  fails(verify + " --size 5", 1, "wrong length");
}

TEST_F(ProofCommands, AProofFromAnotherLogIsAMismatch) {
  ok("sed 1s/log/other/ checkpoint > other; "
     "vkmr prove --scheme rfc6962 --index 1 --format tlog --checkpoint other abc > tlog; "
     "vkmr prove --scheme rfc6962 --index 1 abc | jq --rawfile note other "
     "'{logIndex: .index, treeSize: .size, rootHash: .root, hashes: .path, checkpoint: $note}' "
     "> sigstore");
  for (const std::string proof : {"tlog", "sigstore"}) {
    ok("vkmr verify --record b --checkpoint other " + proof);
    fails("vkmr verify --record b --checkpoint checkpoint " + proof, 1,
          "wrong origin: the proof is from the log 'other', not 'log'");
  }
  fails("vkmr verify --record b --checkpoint other --size 4 tlog", 1, "checkpoint is for 3");
}

TEST_F(ProofCommands, BadUsageIsRefused) {
  const std::string header = " --block-header " + std::string(160, '0');
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"prove abc", "exactly one of"},
           {"prove --all --index 1 abc", "--index cannot go with --all"},
           {"prove --index 1,-2 abc", "bad --index"},
           {"prove --index , abc", "bad --index ','"},
           {"prove --consistency 1 abc", "needs --scheme rfc6962"},
           {"prove --consistency 1 --format electrum abc", "only --format json"},
           {"prove --all --format txoutproof abc", "needs --block-header"},
           {"prove --all --format txoutproof --block-header 00 abc", "80 bytes"},
           {"prove --all --format txoutproof --scheme rfc6962" + header, "needs --scheme bitcoin"},
           {"prove --all --format electrum --scheme rfc6962 abc", "needs --scheme bitcoin"},
           {"prove --all --block-height 1 abc", "needs --format electrum"},
           {"prove --all --checkpoint checkpoint abc", "needs --format tlog"},
           {"prove --all --format tlog --checkpoint checkpoint abc", "needs --scheme rfc6962"},
           {"prove --record xy --input hex abc", "bad --record"},
           {"verify", "either --root or --checkpoint"},
           {"verify --root $ROOT --checkpoint checkpoint", "--root cannot go with --checkpoint"},
           {"verify --root $ROOT --record a --leaf $ROOT", "cannot go with"},
           {"verify --checkpoint checkpoint --scheme bitcoin", "need --scheme rfc6962"},
           {"verify --root $ROOT --size -1", "bad --size"},
           {"verify --root abcd", "bad --root"},
           {"verify --checkpoint abc", "abc: the checkpoint's size"},
           {"verify --checkpoint /dev/zero", "the limit is 1 MiB"}}) {
    fails("vkmr " + arguments, 2, message);
  }
}

TEST_F(ProofCommands, ARecordIsReadAsTheInputSays) {
  EXPECT_EQ(ok("strm 61 62 63 | vkmr prove --input hex --record 0x62 | "
               "vkmr verify --root $ROOT --input base64 --record Yg=="),
            "OK: 1 proof\n");
  EXPECT_EQ(ok("strm a '' c | vkmr prove --exact --record '' | jq .index"), "1\n");
}

TEST_F(ProofCommands, ARepeatedTailIsProvedWithAWarningAndRefused) {
  const Outcome proved = run("strm a b c c | vkmr prove --all > proofs");
  EXPECT_EQ(proved.status, 0);
  EXPECT_THAT(proved.err, ::testing::HasSubstr("warning: index 3 repeats"));
  fails("vkmr verify --root $ROOT proofs", 1, "line 4: wrong index");
  EXPECT_EQ(ok("vkmr verify --root $ROOT --size 4 proofs"), "OK: 4 proofs\n");
  fails("strm a a | vkmr prove --all --format txoutproof --block-header " + std::string(160, '0'),
        2, "two siblings are equal");
}

TEST_F(ProofCommands, TlogProofsAreHeldToACheckpoint) {
  const std::string prove = "vkmr prove --scheme rfc6962 --format tlog --checkpoint checkpoint ";
  ok(prove + "--record b abc > proof");
  const Outcome verified = run("vkmr verify --checkpoint checkpoint --record b proof");
  EXPECT_EQ(verified.out, "OK: 1 proof\n");
  EXPECT_THAT(verified.err, ::testing::HasSubstr("were not checked"));
  EXPECT_EQ(ok("vkmr verify -q --scheme rfc6962 --root $LOG_ROOT --record b proof 2>&1"), "");
  ok("iconv -t UTF-16 checkpoint > wide; "
     "iconv -t UTF-16 proof | vkmr verify --checkpoint wide --record b");
  fails("vkmr verify --checkpoint checkpoint proof", 2, "give --record or --leaf");
  fails("sed s/^3$/4/ proof | vkmr verify --checkpoint checkpoint --record b", 1, "wrong size");
  fails("strm a b d | " + prove + "--index 0", 1, "wrong root");
}

TEST_F(ProofCommands, ALogGrowsFromItsState) {
  const std::string old_root = hex_root(SchemeId::rfc6962, {"a", "b"});
  ok("strm a b | vkmr --scheme rfc6962 --save-state log");
  ok("strm c | vkmr prove --resume log --all | vkmr verify --scheme rfc6962 --root $LOG_ROOT "
     "--record c");
  fails("strm c | vkmr prove --resume log --index 1", 2, "inside the resumed state");
  ok("strm c | vkmr prove --resume log --save-state log --consistency 2 > grew");
  EXPECT_EQ(ok("vkmr merge log"), hex_root(SchemeId::rfc6962, kAbc) + "\n");
  ok("vkmr verify grew --checkpoint checkpoint --old-root " + old_root);
  fails("vkmr verify grew --scheme rfc6962 --root $LOG_ROOT --old-root $ROOT", 1, "wrong old root");
  fails("vkmr verify grew --scheme rfc6962 --root $LOG_ROOT", 2, "give --old-root");
}

TEST_F(ProofCommands, AStateSurvivesAFailedOrKilledRun) {
  ok("vkmr --save-state state abc && cp state before");
  const std::string extend = " --resume state --save-state state";
  fails(R"(printf 'd\n\0' | vkmr)" + extend, 2, "NUL");
  fails("strm d | vkmr --expect $ROOT" + extend, 1, "the root is");
  fails("strm d | vkmr prove --index 9" + extend, 2, "past the end");
  fails("strm d | vkmr prove --all > /dev/full" + extend, 2, "standard output");
  fails("vkmr merge state --expect $LOG_ROOT --save-state state", 1, "the root is");
  // More than a pipe holds has been written, so the run is under way when it is killed.
  EXPECT_EQ(ok("mkfifo pipe; vkmr --device cpu pipe" + extend +
               " & exec 3> pipe; seq 500000 >&3; kill -KILL $!; wait $!; echo $?"),
            "137\n");
  EXPECT_EQ(ok("cmp state before && ls state*"), "state\n");
}

TEST_F(ProofCommands, MergeTakesFilesAndPipesAndPrintsOrSavesItsResult) {
  ok("strm a b | vkmr --save-tree ab; strm c | vkmr --first-index 2 --save-state c");
  EXPECT_EQ(ok("cat ab | vkmr merge <(cat c) - --json | jq -r '.records, .root'"),
            ok("strm 3 $ROOT"));
  EXPECT_EQ(ok("vkmr merge c --save-state shard; cmp c shard"), "");
  fails("vkmr merge /dev/zero", 2, "not a vkmr state");
}

/// The folder of a vector, which has the block's txids and header if they are known.
std::string folder_of(const Vector& row) { return shell_word(row.input.parent_path().string()); }

bool has_txids(const Vector& row) {
  return std::filesystem::exists(row.input.parent_path() / "txids.txt");
}

TEST_F(ProofCommands, BitcoinVectorsVerifyAndAreReproduced) {
  VKMR_SKIP_WITHOUT_VECTORS();
  int reproduced = 0;
  for (const char* kind : {"electrum-proof", "txoutproof", "stratum-branch"}) {
    for (const Vector& row : vectors_of_kind(kind)) {
      const std::string file = shell_word(row.input.string());
      const std::string verify = formatted("vkmr verify {} --root {} --leaf ", file, row.expected);
      if (row.kind != "stratum-branch") {
        ok(verify + row.leaf.substr(0, 64));
        ok(verify + row.leaf.substr(row.leaf.size() - 64));
        fails(verify + "$ROOT", 1, "wrong");
      }
      if (!has_txids(row)) continue;
      ++reproduced;
      const std::string prove = formatted("cd {}; vkmr prove --input txid txids.txt --index {}",
                                          folder_of(row), row.index);
      if (row.kind == "electrum-proof") {
        EXPECT_EQ(ok(formatted("{} --format electrum --block-height $(jq .block_height {})", prove,
                               file)),
                  ok("jq -c . " + file));
      } else if (row.kind == "txoutproof") {
        ok(formatted("{} --format txoutproof --block-header $(cat header.hex) | cmp - {}", prove,
                     file));
      } else {
        ok(formatted("{} | jq -r '.path[] | [scan(\"..\")] | reverse | add' | cmp - {}", prove,
                     file));
      }
    }
  }
  EXPECT_GE(reproduced, 15);
}

TEST_F(ProofCommands, TheElectrumHeaderVectorVerifiesAndIsReproduced) {
  VKMR_SKIP_WITHOUT_VECTORS();
  for (const Vector& row : vectors_of_kind("electrum-header-proof")) {
    EXPECT_EQ(ok(formatted("jq -c '{{merkle: .branch, pos: {}}}' {} | tee proof", row.index,
                           shell_word(row.input.string()))),
              ok(formatted("vkmr prove --input txid --format electrum --record {} "
                           "{}/block-hashes-0-8.txt",
                           row.leaf, folder_of(row))));
    ok(formatted("vkmr verify proof --root {} --leaf {}", row.expected, row.leaf));
  }
}

TEST_F(ProofCommands, LogVectorsVerify) {
  VKMR_SKIP_WITHOUT_VECTORS();
  for (const char* kind : {"rekor-entry", "tlog-proof"}) {
    for (const Vector& row : vectors_of_kind(kind)) {
      const std::string verify = "vkmr verify --scheme rfc6962 " + shell_word(row.input.string());
      ok(formatted("{} --root {} --leaf {}", verify, row.expected, row.leaf));
      fails(formatted("{} --root {} --leaf $ROOT", verify, row.expected), 1, "wrong");
      fails(formatted("{} --root $ROOT --leaf {}", verify, row.leaf), 1, "wrong root");
    }
  }
  for (const Vector& row : vectors_of_kind("rfc6962-text")) {
    const std::string log = shell_word(row.input.string());
    const std::string head =
        shell_word(std::filesystem::path(row.input).replace_extension(".checkpoint").string());
    ok(
        formatted("vkmr prove --scheme rfc6962 --index 1 --format tlog --checkpoint {1} {0} | "
                  "tee proof | vkmr verify --checkpoint {1} --record \"$(sed -n 2p {0})\" && "
                  "sed '1,/^$/d' proof | cmp - {1}",
                  log, head));
  }
}

}  // namespace
}  // namespace vkmr::test
