// What earlier releases wrote opens in this one. Each folder of stored/ holds the files of one
// release's own program, and never changes. Unless a test says otherwise, they are of `seq 11`.

#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

class Stored : public Commands, public ::testing::WithParamInterface<const char*> {
 protected:
  Stored() {
    std::filesystem::copy(source_folder() / "tests/cli/stored" / GetParam(), shell_.path(""));
  }

  /// Of the txids 1 to `count`.
  static std::string block_root(int count) {
    std::vector<Digest> txids;
    for (int i = 1; i <= count; ++i)
      txids.push_back(parse_digest(formatted("{:064}", i), ByteOrder::display));
    return format_digest(oracle::root(SchemeId::bitcoin, txids), ByteOrder::display);
  }
};
INSTANTIATE_TEST_SUITE_P(Releases, Stored, ::testing::Values("1.0.0"));

TEST_P(Stored, StatesGoOn) {
  for (const SchemeId scheme : kSha256Schemes) {
    EXPECT_EQ(ok(formatted("seq 12 40 | vkmr --resume {}.state", scheme_name(scheme))),
              counting_root(scheme, 40) + "\n");
  }
  // The shard has 12 to 20.
  EXPECT_EQ(ok("vkmr merge shard.state bitcoin.state"),
            counting_root(SchemeId::bitcoin, 20) + "\n");
  EXPECT_EQ(ok("seq 3 | vkmr --resume empty.state"), counting_root(SchemeId::rfc6962, 3) + "\n");
  EXPECT_EQ(ok("strm c | vkmr --resume mutated.state --json | jq -r '.root, .mutated'"),
            hex_root(SchemeId::bitcoin, {"a", "a", "b", "c"}) + "\ntrue\n");
}

TEST_P(Stored, StatesOfBlocksKeepTheirKind) {
  EXPECT_EQ(ok("printf %064d 4 | vkmr --input txid --resume txid.state"), block_root(4) + "\n");
  // Only a coinbase.
  EXPECT_EQ(ok("vkmr --input wtx --resume wtx.state </dev/null"), std::string(64, '0') + "\n");
  fails("vkmr --resume txid.state abc", 2,
        "txid.state: it was saved with --input txid, tx or block, and");
  fails("vkmr --input tx --resume wtx.state abc", 2,
        "wtx.state: it was saved with --input wtx, and");
  ok("printf %064d 2 | vkmr --input txid --first-index 1 --save-state 1.state; "
     "strm d | vkmr --first-index 3 --save-state 3.state");
  fails("vkmr merge txid.state 3.state", 2, "mixed options");
  fails("vkmr merge 1.state wtx.state", 2, "wtx.state was saved with --input wtx, and 1.state");
}

TEST_P(Stored, ProofsVerify) {
  for (const SchemeId scheme : kSha256Schemes) {
    EXPECT_EQ(ok(formatted("vkmr verify --scheme {0} --size 11 --root {1} {0}.proofs",
                           scheme_name(scheme), counting_root(scheme, 11))),
              "OK: 2 proofs\n");
  }
  ok(formatted("vkmr verify --scheme rfc6962 --old-root {} --root {} consistency.proofs",
               counting_root(SchemeId::rfc6962, 6), counting_root(SchemeId::rfc6962, 11)));
  ok("vkmr verify --leaf $(printf %064d 3) txid.proofs --root " + block_root(3));
}

class StoredTrees : public Commands {
 protected:
  StoredTrees() {
    std::filesystem::copy(source_folder() / "tests/cli/stored/1.1.0", shell_.path(""));
  }
};

// The state is of `seq 65536` without its last line end, and the chunks are of `abcde`.
TEST_F(StoredTrees, UnfinishedRecordsGoOnAsTheyShould) {
  EXPECT_EQ(ok("seq 65537 65540 | vkmr --resume unfinished.state"),
            counting_root(SchemeId::bitcoin, 65540) + "\n");
  ok("printf abcde | vkmr --resume chunks.tree --skip-saved --save-tree chunks.tree");
  fails("printf f | vkmr --resume chunks.tree", 2, "its last chunk is short");
}

TEST_F(StoredTrees, ATagSuppliesTheOptionsThatAnOldStateLacks) {
  ok("strm 61 62 63 63 64 >hex; vkmr --input hex --tag hex >ROOTS");
  ok("vkmr --resume abcc.state --skip-saved --expect ROOTS hex");
  fails("vkmr prove --tree abcc.tree --expect ROOTS --index 0", 1, "it has 4 records, not 5");
}

// Each is named for its records.
TEST_F(StoredTrees, RepeatedTailsAreFound) {
  fails("vkmr merge abcc.tree --expect $ROOT", 1, "the last records repeat");
  fails("vkmr merge abcc.state --expect $ROOT", 1, "the last records may repeat");
  ok("vkmr merge abcc.state --expect $ROOT --size 4");
  ok("vkmr merge aabc.tree --expect $(strm a a b c | vkmr)");
}

TEST_F(StoredTrees, FoldersStillSkipTheirLinks) {
  ok("mkdir f; echo a >f/a; ln -s a f/link; vkmr -c folder.tag && vkmr --diff folder.tree f");
}

// Of `seq 0 300`, with --header 1.
TEST_F(StoredTrees, Version1GivesProofsAndGoesOn) {
  ok("cp rfc6962.tree t");
  ok("vkmr prove --tree t --record 7 | vkmr verify --scheme rfc6962 --record 7 --root " +
     counting_root(SchemeId::rfc6962, 300));
  EXPECT_EQ(
      ok("seq 0 600 | vkmr --resume t --skip-saved --save-tree t && seq 0 600 | vkmr --diff t"),
      counting_root(SchemeId::rfc6962, 600) + "\n");
}

}  // namespace
}  // namespace vkmr::test
