#include "base/hex.hpp"
#include "cli/commands_fixture.hpp"
#include "engines/samples.hpp"
#include "input/transaction.hpp"

namespace vkmr::test {
namespace {

using namespace std::string_literals;

/// A block of a coinbase and two transactions, with witnesses, in the files `block` and `txids`.
class Blocks : public Commands {
 protected:
  Blocks() {
    std::vector<Digest> wtxids(1);
    std::string rest;
    for (const std::uint64_t seed : {1U, 2U}) {
      const Transaction one = transaction(seed, seed == 1);
      txids_.push_back(oracle::leaf(SchemeId::bitcoin, one.stripped));
      wtxids.push_back(oracle::leaf(SchemeId::bitcoin, one.wire));
      rest += one.wire;
      stripped_ += one.stripped;
    }
    const Digest nonce = oracle::sha256("nonce");
    const Digest commitment =
        oracle::node(SchemeId::bitcoin, oracle::root(SchemeId::bitcoin, wtxids), nonce);
    const std::string output = std::string(8, '\0') + "\x26\x6a\x24\xaa\x21\xa9\xed";
    // Of two commitments, the last counts.
    const std::string body = "\1" + std::string(32, '\0') +
                             "\xff\xff\xff\xff\1x\xff\xff\xff\xff\2" + output +
                             std::string(32, 'x') + output + std::string(text_of(commitment));
    const std::string version = "\1\0\0\0"s;
    const std::string lock_time(4, '\0');
    txids_.insert(txids_.begin(), oracle::leaf(SchemeId::bitcoin, version + body + lock_time));
    const Digest root = oracle::root(SchemeId::bitcoin, txids_);
    root_ = format_digest(root, ByteOrder::display);
    header_ = version + std::string(32, '\1') + std::string(text_of(root)) + std::string(12, '\2');
    coinbase_ = version + "\0\1"s + body + "\1\x20" + std::string(text_of(nonce)) + lock_time;
    block_ = header_ + "\3" + coinbase_ + rest;
    stripped_ = header_ + "\3" + version + body + lock_time + stripped_;
    shell_.write("block", block_);
    shell_.write("block.hex", hex(block_) + "\n");
    shell_.write("header.hex", hex(header_));
    shell_.write("txids", txid(0) + "\n" + txid(1) + "\n" + txid(2) + "\n");
    shell_.write("block.json", formatted(R"({{"merkleroot":"{}","nTx":3,"tx":["{}","{}","{}"]}})",
                                         root_, txid(0), txid(1), txid(2)));
  }

  static std::string hex(const std::string& bytes) { return to_hex(bytes_of(bytes)); }
  [[nodiscard]] std::string txid(std::size_t index) const {
    return format_digest(txids_[index], ByteOrder::display);
  }

  std::vector<Digest> txids_;
  std::string root_;
  std::string header_;
  std::string coinbase_;
  std::string block_;
  std::string stripped_;
};

TEST_F(Blocks, AreReadInBinaryOrHex) {
  for (const char* input :
       {"cat block", "cat block.hex", "fold -w 60 block.hex", "jq -R . block.hex",
        "jq -R {result:.} block.hex", "iconv -t UTF-16 block.hex", "gzip <block"}) {
    EXPECT_EQ(ok(formatted("{} | vkmr -d --input block", input)), root_ + "\n") << input;
  }
  EXPECT_EQ(ok("vkmr --input block --device vulkan --cross-check <block; vkmr count --input block "
               "<block"),
            root_ + "\n3\n");
  EXPECT_EQ(ok("vkmr prove --input block --record " + txid(1) + " block"),
            ok("vkmr prove --input txid --index 1 txids"));
  fails("vkmr block", 2, "--input block");

  shell_.write("stripped", stripped_);
  const Outcome outcome = run("vkmr --input block <stripped");
  EXPECT_EQ(outcome.out, root_ + "\n");
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("only the header's root was checked"));
}

TEST_F(Blocks, HaveNoRootIfAnyByteOfATransactionChanges) {
  std::string names;
  for (std::size_t at = header_.size(); at < block_.size(); ++at) {
    std::string changed = block_;
    changed[at] ^= 1;
    shell_.write(std::to_string(at), changed);
    names += formatted(" {}", at);
  }
  EXPECT_EQ(run("vkmr --input block" + names).out, "");
  fails(formatted("vkmr --input block {}", block_.size() - 1), 1,
        "do not have the root in its header");
  fails(formatted("vkmr --input block {}", header_.size() + coinbase_.size() - 4), 1,
        "witness commitment");
  fails("head -c -1 block | vkmr --input block", 2, "transaction 3 of 3: malformed transaction");
  fails("cat block block | vkmr --input block", 2, "after its transactions");
  fails("head -c 99 block.hex | vkmr --input block", 2, "not a block");
  fails(R"({ printf '\371\276\264\331\0\0\0\0'; cat block; } | vkmr --input block)", 2,
        "this is a node's blk file");
  // The first blocks have ff in their target, just where a block's count would stand.
  fails(
      R"({ printf '\371\276\264\331\0\0\0\0'; head -c 72 block; printf '\377'; tail -c +74 block; } | vkmr --input block)",
      2, "this is a node's blk file");
}

TEST_F(Blocks, AreReadAsTheJsonOfGetblock) {
  for (const char* filter : {".", ".tx", "{result: ., error: null}",
                             ".tx |= map({txid: ., hash: 1, vin: [{txid: 2}]})"}) {
    EXPECT_EQ(ok(formatted("jq '{}' block.json | vkmr --input txid", filter)), root_ + "\n")
        << filter;
  }
  fails("jq '.tx |= reverse' block.json | vkmr --input txid", 1,
        "do not have the root in its merkleroot");
  fails("jq 'del(.merkleroot, .tx[2])' block.json | vkmr --input txid", 2, "its nTx is 3");
  fails("head -c -2 block.json | vkmr --input txid", 2, "invalid JSON");
  fails(R"(echo '{"error":{"message":"Block not found"}}' | vkmr --input txid)", 2,
        "not a block: Block not found");
  fails("vkmr --input hash block.json", 2, "--input txid");
  fails("vkmr --input block block.json", 2, "--input txid");
}

TEST_F(Blocks, ListsWithAHeaderGetAdviceAndDamagedOnesDoNot) {
  fails("{ echo txid; cat txids; } | vkmr --input txid", 2, "use --header 1");
  fails("{ strm '' Hash ----; cat txids; } | vkmr --input hash --header 1", 2, "use --header 3");
  EXPECT_THAT(run("vkmr --input txid --header 1 txids").err,
              ::testing::HasSubstr("but it looks like data"));
  for (const char* damage :
       {"1s/.//", "1s/^./g/", "1s/.*/abc/", "1s/.*/8.7E+63/", "1s/.*/null/", "2s/.*/word/"}) {
    const Outcome outcome = run(formatted("sed '{}' txids | vkmr --input txid", damage));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, ::testing::Not(::testing::HasSubstr("--header"))) << damage;
  }
}

TEST_F(Blocks, ATrustedHeaderListsTheProvedTxids) {
  const std::string header = " --block-header $(cat header.hex) ";
  ok("vkmr prove --input txid --records-from <(tac txids | head -n 2) --format txoutproof txids "
     ">proof" +
     header);
  EXPECT_EQ(ok("vkmr verify proof" + header), txid(1) + "\n" + txid(2) + "\nOK: 1 proof\n");
  EXPECT_EQ(ok("vkmr verify --json proof" + header + "| jq -c .indexes"), "[1,2]\n");
  // The header's root has one byte order, whatever that of the proof.
  ok("vkmr prove --input txid --index 1 --format electrum txids | vkmr verify --leaf " + txid(1) +
     header);
  ok("fold -w 2 txids | tac | tr -d '\\n' | fold -w 64 | { cat; echo; } | tac | vkmr prove --input "
     "hash --all | vkmr verify" +
     header);
  fails("sed s/^01/02/ proof | vkmr verify" + header, 1, "wrong header");
  fails("vkmr prove --index 0 abc | vkmr verify" + header, 1, "wrong root");
}

TEST_F(Blocks, WhatIsNotReadIsNamed) {
  const std::string hash(64, '1');
  const std::string auxpow = "04016200" + hex(header_.substr(4) + coinbase_) + hash;
  for (const auto& [proof, name] : std::vector<std::pair<std::string, std::string>>{
           {R"({"blockHeight":1,"path":[]})", "BUMP"},
           {"fe8a6a0c0001020002" + hash + "0101", "BUMP"},
           {R"({"index":0,"txOrId":"","nodes":[]})", "TSC"},
           {formatted("000c{0}{0}020100{0}", hash), "TSC"},
           {auxpow, "AuxPoW"},
           {"version=2\nlog=00\n", "Sigsum"},
           {hex(block_), "a whole block"},
           {"error 404", "not a proof in a known format"}}) {
    shell_.write("proof", proof);
    fails("vkmr verify --root $ROOT proof", 2, name);
  }
  fails("echo " + auxpow + " | vkmr --input block", 2, "AuxPoW of merged mining; for another coin");
  fails("echo 020000000008" + hash + " | vkmr --input tx", 2,
        "Litecoin's MWEB flag; for another coin");
  fails("echo 05000080" + hash + " | vkmr --input tx --device reference", 2, "--input txid");
}

TEST_F(Blocks, TheDocumentedRecipesWork) {
  EXPECT_THAT(ok(recipes_in("bitcoin.md")),
              ::testing::AllOf(::testing::StartsWith("7dac2c5666815c17a3b36427de37bb9d"),
                               ::testing::EndsWith(txid(1) + "\nOK: 1 proof\nOK: 1 proof\n")));
  const Digest twice = oracle::node(SchemeId::bitcoin, txids_[2], txids_[2]);
  EXPECT_EQ(shell_.read("branch.json"),
            formatted("[\"{}\",\"{}\"]\n", to_hex(txids_[1]), to_hex(twice)));
  EXPECT_EQ(shell_.read("root.internal"), hex(header_.substr(36, 32)));
}

}  // namespace
}  // namespace vkmr::test
