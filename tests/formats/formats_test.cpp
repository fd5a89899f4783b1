#include <random>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "formats/proof_formats.hpp"
#include "proof/capture.hpp"
#include "proof/golden.hpp"
#include "proof/trees.hpp"
#include "proof/verifier.hpp"
#include "support/pieces.hpp"
#include "support/proofs.hpp"

namespace vkmr::test {
namespace {

BlockHeader header_with(const Digest& root) {
  BlockHeader header{};
  std::copy(root.begin(), root.end(), header.begin() + 36);
  return header;
}

std::string displayed(const Digest& digest) { return format_digest(digest, ByteOrder::display); }

/// Index 2 of `a b c` in every format, and what each is verified against.
class Formats : public ::testing::Test {
 protected:
  std::vector<InclusionProof> block_ =
      prove(SchemeId::bitcoin, lettered_leaves(SchemeId::bitcoin, "abc"), {2});
  Digests log_leaves_ = lettered_leaves(SchemeId::rfc6962, "abc");
  std::vector<InclusionProof> log_ = prove(SchemeId::rfc6962, log_leaves_, {2});

  Trusted tree_trust_{.root = block_[0].root, .record = "c"};
  Trusted block_trust_{.root = in_order(block_[0].root, ByteOrder::display), .record = "c"};
  Trusted log_trust_{.root = log_[0].root, .size = 3, .spec = {&rfc6962_scheme()}, .record = "c"};

  std::string json_ = written(json_format(), block_);
  std::string display_json_ = written(json_format(), block_, {.order = ByteOrder::display});
  std::string electrum_ = written(electrum_format(), block_, {.block_height = 7});
  std::string txoutproof_ =
      written(txoutproof_format(), block_, {.block_header = header_with(block_[0].root)});
  std::string tlog_ =
      written(tlog_format(), log_, {.checkpoint = parse_checkpoint(golden::kCheckpoint)});
  std::string envelope_ =
      formatted(R"("log\n3\n{}\n\n\u2014 log c2ln\n")", to_base64(log_[0].root));
  std::string bare_ = formatted(
      R"({{"logIndex":"2","rootHash":"{}","treeSize":"3","hashes":["{}"],"checkpoint":{{"envelope":{}}}}})",
      to_base64(log_[0].root), to_base64(log_[0].path[0]), envelope_);
  std::string entry_ =
      R"({"logIndex":"99","canonicalizedBody":"Yw==","inclusionProof":)" + bare_ + "}";
  std::string bundle_ = R"({"verificationMaterial":{"tlogEntries":[)" + entry_ + "]}}";
  std::string rest_ = formatted(
      R"({{"24296fb2":{{"body":"Yw==","logIndex":99,"verification":{{"inclusionProof":)"
      R"({{"checkpoint":{},"hashes":["{}"],"logIndex":2,"rootHash":"{}","treeSize":3}}}}}}}})",
      envelope_, to_hex(log_[0].path[0]), to_hex(log_[0].root));

  [[nodiscard]] std::vector<std::pair<std::string, Trusted>> samples() const {
    return {{json_, tree_trust_},
            {display_json_, block_trust_},
            {electrum_, block_trust_},
            {txoutproof_, block_trust_},
            {R"({"jsonrpc":"2.0","id":"\\\"}","result":)" + electrum_ + "}", block_trust_},
            {R"({"error":null,"result":")" + replaced(txoutproof_, "\n", "\"}"), block_trust_},
            {tlog_, log_trust_},
            {replaced(tlog_, "index", "extra YQ==\nindex"), log_trust_},
            {bare_, log_trust_},
            {entry_, log_trust_},
            {bundle_, log_trust_},
            {rest_, log_trust_},
            {"[\n" + rest_ + "\n]", log_trust_}};
  }

  [[nodiscard]] std::string reading(std::string_view text) const {
    return verdict_on_text(text, tree_trust_);
  }
};

TEST_F(Formats, VersionOneStaysAsItIs) {
  EXPECT_EQ(json_, golden::kInclusion);
  EXPECT_EQ(reading(golden::kInclusion), "ok");
  const ConsistencyProof proof = prove_consistency(log_leaves_, 2);
  EXPECT_EQ(json_format().write_consistency(proof, ByteOrder::digest), golden::kConsistency);
  EXPECT_EQ(verdict_on_text(
                golden::kConsistency,
                {.root = proof.root, .spec = {&rfc6962_scheme()}, .old_root = proof.old_root}),
            "ok");
}

TEST_F(Formats, AreWrittenAsOthersReadThem) {
  const InclusionProof& proof = block_[0];
  const std::string path =
      formatted(R"(["{}","{}"])", displayed(proof.path[0]), displayed(proof.path[1]));
  EXPECT_THAT(display_json_, HasSubstr(formatted(R"({},"root":"{}","order":"display"}})", path,
                                                 displayed(proof.root))));
  EXPECT_EQ(electrum_, R"({"block_height":7,"merkle":)" + path + ",\"pos\":2}\n");
  EXPECT_EQ(written(electrum_format(), block_), "{\"merkle\":" + path + ",\"pos\":2}\n");
  EXPECT_EQ(txoutproof_, to_hex(header_with(proof.root)) + "0300000002" + to_hex(proof.path[1]) +
                             to_hex(proof.leaf) + "010d\n");
  EXPECT_EQ(tlog_, formatted("c2sp.org/tlog-proof@v1\nindex 2\n{}\n\n{}",
                             to_base64(log_[0].path[0]), golden::kCheckpoint));
}

TEST_F(Formats, AWriterCarriesNothingOverFromTheLastPath) {
  const auto proofs =
      prove(SchemeId::rfc6962, numbered_leaves(SchemeId::rfc6962, 11), {10, 0, 1, 8, 7, 10});
  std::string apart;
  for (const auto& proof : proofs) apart += written(json_format(), {proof});
  EXPECT_EQ(written(json_format(), proofs), apart);
}

TEST_F(Formats, WritersRefuseAnotherTreesHeaderOrCheckpoint) {
  EXPECT_THAT(
      outcome([&] { written(txoutproof_format(), block_, {.block_header = BlockHeader{}}); }),
      StartsWith("1 the block header has root"));
  for (const auto& [letters, reason] : {std::pair("abd", "root"), std::pair("abcd", "size")}) {
    const auto proofs = prove(SchemeId::rfc6962, lettered_leaves(SchemeId::rfc6962, letters), {0});
    EXPECT_THAT(outcome([&] {
                  written(tlog_format(), proofs,
                          {.checkpoint = parse_checkpoint(golden::kCheckpoint)});
                }),
                StartsWith(std::string("1 wrong ") + reason));
  }
}

TEST_F(Formats, NameWhatTheirWriterLacks) {
  const auto refusal = [](const ProofFormat& format, const ProofContext& context) {
    return outcome([&] { make_proof_writer(format, context); });
  };
  const Spec dump{&openzeppelin_scheme()};
  EXPECT_EQ(refusal(tlog_format(), {}), "2 --format tlog needs --scheme rfc6962");
  EXPECT_EQ(refusal(tlog_format(), {.spec = {&rfc6962_scheme()}}),
            "2 --format tlog needs --checkpoint");
  EXPECT_EQ(refusal(txoutproof_format(), {}), "2 --format txoutproof needs --block-header");
  EXPECT_EQ(refusal(json_format(), {.block_height = 1}),
            "2 --block-height needs --format electrum");
  EXPECT_EQ(refusal(json_format(), {.block_header = BlockHeader{}}),
            "2 --block-header needs --format txoutproof");
  EXPECT_THAT(refusal(multiproof_format(), {.spec = dump}), HasSubstr("holds its leaves"));
  EXPECT_THAT(refusal(claims_format(), {.spec = dump}), HasSubstr("rows that have an address"));
}

TEST_F(Formats, ATxoutproofTakesCountsOfEveryWidthUpToItsLimit) {
  for (const std::size_t size : {252U, 253U, 65536U, 131072U}) {
    const Digests leaves = numbered_leaves(SchemeId::bitcoin, size);
    const CompactRange start = range_of(SchemeId::bitcoin, leaves);
    WholeTree all(start);
    const CompactRange tree = build(start, leaves, all, 4096);
    std::string text;
    const std::string result = outcome([&] {
      text = written(txoutproof_format(), proofs_from(all, tree),
                     {.block_header = header_with(tree.root())});
    });
    if (64 * size >= kMaxProofSize) {
      EXPECT_THAT(result, StartsWith("2 too many records for one txoutproof"));
      continue;
    }
    EXPECT_THAT(text.substr(168, 10), StartsWith(size == 252   ? "fc"
                                                 : size == 253 ? "fdfd00"
                                                               : "fe00000100"));
    EXPECT_EQ(verdict_on_text(text, {.root = in_order(tree.root(), ByteOrder::display)}), "ok");
  }
}

TEST_F(Formats, AreRecognisedHoweverSavedAndHoweverTheyArrive) {
  for (auto [text, trusted] : samples()) {
    SCOPED_TRACE(text);
    EXPECT_EQ(verdict_on_text(text, trusted), "ok");
    EXPECT_EQ(verdict_on_text(text.substr(0, text.find_last_not_of('\n') + 1), trusted), "ok");

    const std::string three = as_saved_on_windows(text) + as_saved_on_windows(text) + text;
    for (const std::size_t piece : {1U, 2U, 50U, 9999U}) {
      Verifier verifier(trusted);
      Pieces source(three, piece);
      read_proofs(source, [&](const Claim& claim, auto) { verifier.check(claim); });
      EXPECT_EQ(verifier.finish(), 3U);
    }

    trusted.record = "b";
    EXPECT_THAT(verdict_on_text(text, trusted), StartsWith("1 line 1: wrong "));
  }
}

TEST_F(Formats, NoCutProofIsTakenForAWholeOne) {
  for (const auto& [text, trusted] : samples()) {
    // A checkpoint may end anywhere after its root.
    const std::size_t needed =
        text.starts_with("c2sp") ? text.find("=\nan extension") : text.find_last_not_of('\n') + 1;
    for (std::size_t size = 0; size < needed; size += 3) {
      ASSERT_THAT(verdict_on_text(text.substr(0, size), trusted), StartsWith("2 "))
          << text.substr(0, size);
    }
  }
}

TEST_F(Formats, AnyChangedDigitOfAProofIsRefused) {
  // The size of a bitcoin tree can be overstated within the same height, so it is trusted here.
  tree_trust_.size = 3;
  for (std::size_t at = 0; at < json_.size(); ++at) {
    std::string changed = json_;
    changed[at] = changed[at] == '4' ? '5' : '4';
    ASSERT_NE(reading(changed), "ok") << changed;
  }
  for (std::size_t at = 2 * sizeof(BlockHeader); at < txoutproof_.size(); ++at) {
    std::string changed = txoutproof_;
    changed[at] = changed[at] == '4' ? '5' : '4';
    ASSERT_NE(verdict_on_text(changed, block_trust_), "ok") << changed;
  }
}

TEST_F(Formats, AFormatWithoutALeafNeedsOne) {
  for (const std::string& text : {electrum_, tlog_, bare_}) {
    const Scheme& scheme = text == electrum_ ? bitcoin_scheme() : rfc6962_scheme();
    EXPECT_EQ(verdict_on_text(text, {.spec = {&scheme}}),
              "2 line 1: this kind of proof holds no leaf");
  }
  for (const std::string& text : {entry_, bundle_, rest_}) {
    EXPECT_EQ(verdict_on_text(text, {.root = log_[0].root, .spec = {&rfc6962_scheme()}}), "ok");
    EXPECT_THAT(verdict_on_text(replaced(text, "Yw==", "Yg=="),
                                {.root = log_[0].root, .spec = {&rfc6962_scheme()}}),
                HasSubstr("wrong root"));
  }
}

TEST_F(Formats, ABundleLeavesOutZerosAndEmptyLists) {
  const Digest leaf = log_leaves_[2];
  const std::string entry = formatted(
      R"({{"canonicalizedBody":"Yw==","inclusionProof":{{"rootHash":"{}","treeSize":"1"}}}})",
      to_base64(leaf));
  EXPECT_EQ(verdict_on_text(entry, {.root = leaf, .spec = {&rfc6962_scheme()}}), "ok");
  EXPECT_THAT(verdict_on_text(replaced(bundle_, "\\n3\\n", "\\n4\\n"), log_trust_),
              AllOf(StartsWith("1 "), HasSubstr("wrong size")));
}

TEST_F(Formats, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n\n", "2 no proofs"},
      {json_ + "\n" + replaced(json_, ",", ",\n") + replaced(json_, ":2,", ":3,"),
       "1 line 5: wrong index"},
      {json_ + "hello", "2 line 2: not a proof in a known format"},
      {json_ + "\xef\xbb", "2 line 2: not a proof in a known format"},
      {"{}", "not a proof in a known format"},
      {"[1]", "not a proof in a known format"},
      {"{\"a\":\x01}", "invalid JSON at byte 6"},
      {replaced(json_, ":1,", ":2,"), "version 2, and this vkmr reads version 1; use a newer vkmr"},
      {replaced(json_, "bitcoin", "md5\\n"), "unknown scheme 'md5\\x0a'"},
      {replaced(display_json_, "display", "little"), "unknown byte order"},
      {replaced(json_, "\"leaf\"", "\"hash\""), "the field \"leaf\" is missing"},
      {replaced(json_, "\"size\"", "\"index\":0,\"size\""), "the field \"index\" stands twice"},
      {replaced(json_, "\"size\"", "\"old_size\":1,\"size\""), "but not both"},
      {replaced(json_, ":2,", ":-2,"), "index: expected a whole number"},
      {replaced(json_, ":2,", ":2.5,"), "index: expected a whole number"},
      {replaced(json_, ":2,", ":18446744073709551618,"), "index: expected a whole number"},
      {replaced(json_, "[\"", "[\"00"), "path: a hash has 32 bytes"},
      {R"({"0x01":{"value":["0x01"],"proof":[]}})", "0x01: the address has 2 hex digits"},
      {replaced(std::string(golden::kConsistency), "rfc6962", "bitcoin"), "no consistency proofs"},
      {R"({"id":1,"error":{"code":-5,"message":"not in block"}})", "not a proof: not in block"},
      {R"({"branch":[],"header":"00"})", "states no position"},
      {replaced(txoutproof_, "\n", "00"), "not a txoutproof: 1 byte after its flags"},
      {replaced(txoutproof_, "0300000002", "03000000fd0200"), "shortest form"},
      {replaced(txoutproof_, "0300000002", "03000000ffffffffffffffffff"), "ends within its hashes"},
      {replaced(tlog_, "@v1", "@v2"), "reads c2sp.org/tlog-proof@v1"},
      {replaced(tlog_, "index 2", "index 02"), "no leading zero"},
      {replaced(tlog_, "index 2\n", ""), "expected 'index'"},
      {replaced(tlog_, "index", "extra ?\nindex"), "extra: "},
      {tlog_ + json_, "expected a signature"},
      {R"({"verificationMaterial":{}})", "the bundle has no log entry"},
      {replaced(bundle_, "inclusionProof", "inclusionPromise"), "has no inclusion proof"},
      {std::string(kMaxJsonDepth, '[') + std::string(kMaxJsonDepth, ']'), "2 no proofs"},
      {std::string(100000, '['), "the limit is 32 levels"},
      {formatted("[{}]", joined(std::vector<std::string>(kMaxJsonValues, "0"), ",")),
       "the limit is 65536"},
      {'"' + std::string(kMaxProofSize, 'a'), "the limit is 8 MiB"},
      {std::string(kMaxProofSize + 1, 'a'), "the limit is 8 MiB"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(reading(text), HasSubstr(message));
}

TEST_F(Formats, MangledInputEndsInAnErrorOfOurs) {
  std::mt19937 random(11);
  for (const auto& [text, trusted] : samples()) {
    for (int round = 0; round < 150; ++round) {
      std::string mangled = text;
      mangled.replace(random() % text.size(), random() % 20, text, random() % text.size(),
                      random() % 20);
      ASSERT_NO_THROW(verdict_on_text(mangled, trusted)) << mangled;
    }
  }
}

TEST(Checkpoints, AreReadHoweverSaved) {
  const std::string text(golden::kCheckpoint);
  const Checkpoint checkpoint = parse_checkpoint(as_saved_on_windows(text));
  EXPECT_EQ(checkpoint.size, 3U);
  EXPECT_THAT(text, HasSubstr(to_base64(checkpoint.root)));
  EXPECT_EQ(checkpoint.text, text);
  EXPECT_EQ(parse_checkpoint(text.substr(0, text.find("\nan ext"))).root, checkpoint.root);
  for (const std::string& bad :
       {std::string(), replaced(text, "\n3", "\n03"), replaced(text, "\n3", ""),
        replaced(text, "=", "AAAAA"), text + "more\n", text + std::string(kMaxCheckpointSize, '\n'),
        replaced(text, "\nan ext", "\n\r\r\nan ext"), " \xef\xbb\xbf" + text}) {
    EXPECT_THAT(outcome([&] { parse_checkpoint(bad); }), StartsWith("2 "));
  }
}

}  // namespace
}  // namespace vkmr::test
