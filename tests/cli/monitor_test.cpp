// `vkmr verify --log` as a monitor runs it: for the entries, and for evidence.

#include "cli/logs_fixture.hpp"

namespace vkmr::test {
namespace {

class Monitors : public Logs {
 protected:
  /// The printed entries must be those from `first` to `last`.
  void expect_entries(const std::string& file, int first, int last) const {
    ok(formatted(
        R"sh(jq -r '"\(.index) \(.data | @base64d)"' {} | cmp - <(seq {} {} | sed 's/.*/& &/'))sh",
        file, first, last));
  }

  const std::string follow_ = audit_ + " --create --resume state --save-state state";
};

TEST_F(Monitors, PrintEachEntryOnceAndInOrder) {
  for (const char* device : {"cpu --threads 7", "reference", "vulkan"}) {
    const std::string command = formatted("{} --entries --device {} >>out", follow_, device);
    ok("rm -rf log state out");
    make_log(700);
    ok(command);
    const std::string report = make_log(5000);
    EXPECT_EQ(run(command).err, report);
    ok(command);
    expect_entries("out", 0, 4999);
  }
}

TEST_F(Monitors, PrintNoEntryThatTheRootDoesNotCover) {
  make_log(3000);
  ok("mv log good");
  make_log(3000, "--fork 1300");
  ok("for kind in 0 entries; do cp log/tile/$kind/005 good/tile/$kind; done; rm -r log; mv good "
     "log");
  fails(follow_ + " --entries --threads 7 >out", 1, "wrong tile");
  expect_entries("out", 0, 1279);
}

TEST_F(Monitors, KeepTheirStateBehindWhatWasPrinted) {
  make_log(3000);
  fails(follow_ + " --entries >/dev/full", 2, "standard output");
  fails("mv log/tile/entries/004 . && " + follow_ + " --entries --threads 7 >out", 2, "missing");
  ok("mv 004 log/tile/entries; " + follow_ + " --entries >>out");
  expect_entries("out", 0, 2999);
}

TEST_F(Monitors, AppendNoEntryToHalfALine) {
  make_log(3);
  ok("printf '{' >out; " + follow_ + " --entries >>out; sed -i 1d out");
  expect_entries("out", 0, 2);
}

TEST_F(Monitors, ShowBothCheckpointsOfAForkOrARollback) {
  make_log(600);
  ok(follow_ + "; cp log/checkpoint first");
  for (const auto& [size, options] : {std::pair(599, ""), {600, "--fork 7"}, {900, "--fork 7"}}) {
    make_log(size, options);
    const Outcome outcome = run(follow_);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ::testing::AllOf(::testing::HasSubstr(shell_.read("first")),
                                              ::testing::HasSubstr(shell_.read("log/checkpoint"))));
    EXPECT_EQ(run(follow_ + " --json | jq -j '.old_checkpoint, .checkpoint'").out,
              ok("cat first log/checkpoint"));
  }
  fails("sed -i 1s/log/other/ log/checkpoint; vkmr verify --log log --resume state", 2,
        "the state is of the log 'example.com/log', and this is 'example.com/other'");
}

TEST_F(Monitors, HoldALogToTheCheckpointOfAnUnfinishedAudit) {
  make_log(3000);
  fails("rm log/tile/entries/000; " + follow_ + " --threads 1", 2, "if the log was pruned");
  make_log(2900);
  fails(follow_, 1, "the log has shrunk");
}

TEST_F(Monitors, StartLaterAndSaySo) {
  make_log(1500);
  ok("rm log/tile/{0,entries}/00[01]");
  fails(follow_, 2, "missing");
  fails(follow_ + " --start 1501", 2, "past the end");
  ok(follow_ + " --start 600 --entries >out");
  make_log(2000);
  EXPECT_THAT(run(follow_ + " --start 600 --entries >>out").err,
              ::testing::HasSubstr("before index 600 were not checked"));
  expect_entries("out", 600, 1999);
  EXPECT_EQ(ok("vkmr merge state --save-state state >root; " + follow_ + " --json | jq .start"),
            "600\n");
}

TEST_F(Monitors, ProveAReplyToGosLookup) {
  make_log(300, "--kind go");
  ok(R"({ printf '42\n42 v1\n42 v1/go.mod\n\n'; cat log/latest; } >reply)");
  make_log(700, "--kind go");
  EXPECT_EQ(ok(audit_ + " reply"), "42 v1\n42 v1/go.mod\nOK: 1 proof\n");
  for (const char* edit : {"1s/2/3/", "1s/42/300/", "2s/v1/v2/"})
    fails(formatted("sed {} reply | {} -", edit, audit_), 1, "wrong record");
  fails("sed 6s/300/301/ reply | " + audit_ + " -", 1, "bad signature");
  fails("vkmr verify --log log reply", 2, "needs --key");
}

TEST_F(Monitors, NameTheServerlessLayout) {
  make_log(3);
  fails("rm -r log/tile; mkdir -p log/tile/00/0000/00; touch log/tile/00/0000/00/00.03; " + audit_,
        2, "the older layout of serverless-log");
}

TEST_F(Monitors, TakeKeysAsOtherToolsGiveThem) {
  ok("openssl genpkey -algorithm ed25519 -out w");
  make_log(3, "--sign 04,one,w --sign 01,one,w");
  ok(R"sh(echo "\"$(cat ed.01.vkey)\"  # ours" >keys; sed -i '$d' log/checkpoint)sh");
  ok("vkmr verify --key keys --witness w.01.vkey log/checkpoint");
  fails(
      "printf '\\n# a\\nKeys of the log\\n' | cat - keys >titled; vkmr verify --key titled "
      "log/checkpoint",
      2, "titled: line 3: ");
}

TEST_F(Monitors, ReadATrustedRootAsSigstoreDoes) {
  const auto trusting = [](const std::string& key, const std::string& url,
                           const std::string& details) {
    return formatted(
        R"sh(jq -n --arg key "$(openssl pkey -in {} -pubout -outform DER | base64 -w 0)" '{{tlogs: [{{baseUrl: "{}", )sh"
        R"sh(publicKey: {{rawBytes: $key, keyDetails: "{}"}}}}]}}' >root.json; vkmr verify --key root.json note)sh",
        key, url, details);
  };
  ok("vkmr --sign ed --origin example.com abc >note");
  ok(trusting("ed", "https://example.com:8443/v2", "PKIX_ED25519"));
  fails(trusting("ed", "https://example.org", "PKIX_ED25519"), 1, "no signature");

  ok("openssl genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-384 -out large; head -n 3 note "
     ">text; "
     "{ openssl pkey -in large -pubout -outform DER | openssl dgst -sha256 -binary >id; head -c 4 "
     "id; "
     "openssl dgst -sha384 -sign large text; } | base64 -w 0 >line; "
     "printf '\\n\xe2\x80\x94 any.name %s\\n' $(cat line) | cat text - >note");
  ok(trusting("large", "https://rekor.example", "PKIX_ECDSA_P384_SHA_384"));
  fails(trusting("large", "https://rekor.example", "PKIX_ECDSA_P384_SHA_256"), 1, "bad signature");
}

}  // namespace
}  // namespace vkmr::test
