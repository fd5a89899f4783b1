// Signing checkpoints, and checking data that has grown since.

#include "cli/logs_fixture.hpp"

namespace vkmr::test {
namespace {

class OwnLogs : public Logs {
 protected:
  const std::string sign_ = "vkmr --sign ed --origin example.com/log";
};

TEST_F(OwnLogs, HaveTheCheckpointsThatOpenSslSigns) {
  make_log(300);
  const Outcome outcome = run("seq 0 299 | " + sign_ + " --save-state state");
  EXPECT_EQ(outcome.out, shell_.read("log/checkpoint"));
  EXPECT_EQ(
      outcome.err,
      "vkmr: no records were saved before, so this begins a new log\nvkmr: the verifier key is " +
          shell_.read("ed.01.vkey"));
  EXPECT_EQ(ok(sign_ + " merge state"), outcome.out);
}

TEST_F(OwnLogs, TakeThePrivateKeyOfANote) {
  ok(R"sh(echo "PRIVATE+KEY+example.com/test+0baff4b5+$({ printf '\1'; printf '\7%.0s' $(seq 32); } | base64)" >skey)sh");
  EXPECT_THAT(ok("seq 0 255 | vkmr --sign skey"),
              ::testing::EndsWith("C6/0tRgSBf44KrTkeKfXECbElJFm3glB6J4tDhiQkIcIWuJFltPhUXNS03g/"
                                  "j2e0XP2WzzdlJtgg7iAKEFnDlfbaBw4=\n"));
  EXPECT_EQ(ok("vkmr --sign <(cat skey) --origin 'a log' abc | head -n 1"), "a log\n");
  fails("sed -i s/test/tost/ skey; vkmr --sign skey abc", 2, "do not fit together");
}

TEST_F(OwnLogs, RefuseWithoutShowingTheKey) {
  ok("openssl pkey -in ed -aes256 -passout pass:secret -out locked; vkmr --save-state other abc");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--sign ed abc", "needs --origin"},
           {"--sign ed --origin 'a b' abc", "without spaces"},
           {"--sign ec --origin a abc", "no Ed25519 private key"},
           {"--sign locked --origin a abc", "needs a password"},
           {R"sh(--sign "$(cat ed)" --origin a abc)sh", "give the name of a file"},
           {"--sign $(sed -n 2p ed) --origin a abc", "cannot open"},
           {"--check ed", "this is a private key"},
           {"--sign /dev/stdin --origin a <ed", "both the key and the data"},
           {"--checkpoint ed abc", "this is a private key"},
           {"--sign ed --origin a --scheme bitcoin abc", "need --scheme rfc6962"},
           {"--sign ed --origin a merge other", "its scheme is bitcoin"},
           {"--sign ed --origin a abc abc", "one FILE at most"}}) {
    fails("vkmr " + arguments, 2, cause);
    EXPECT_EQ(run(formatted("vkmr {} 2>&1 | grep -c MC4CAQ", arguments)).out, "0\n");
  }
}

TEST_F(OwnLogs, NeverForgetWhatMayHaveBeenSigned) {
  for (const char* kind : {"state", "tree"}) {
    const std::string append =
        formatted("{0} --create --resume {1} --save-{1} {1} abc", sign_, kind);
    fails(append + " >/dev/full", 2, "standard output");
    EXPECT_EQ(ok(append + " | sed -n 2p"), "6\n");
  }
  fails(sign_ + " --save-state nowhere/state abc", 2, "nowhere/state");
}

TEST_F(OwnLogs, ReplaceNoHistoryWithAnother) {
  for (const char* command :
       {"--save-state s", "--save-tree t", "sum --chunk-size 2 --save-tree u"}) {
    const std::string sign = formatted(" | vkmr {} --sign ed --origin a", command);
    ok(formatted("seq 3{0}; seq 5{0}", sign));
    fails("seq 2 6" + sign, 1, "it does not begin with the 5 records");
  }
  EXPECT_THAT(run(sign_ + " --resume s --save-state other abc").err,
              ::testing::HasSubstr("could sign another history"));
}

TEST_F(OwnLogs, AreCreatedOnceByManyRunsAtOnce) {
  for (const char* kind : {"state", "tree"}) {
    const std::string append = formatted("vkmr --resume {0} --save-{0} {0}", kind);
    fails(append + " abc", 2, "--create starts it");
    fails(formatted("{} --create missing || test ! -e {} && exit 2", append, kind), 2, "missing");
    ok(formatted("for i in $(seq 8); do {0} --create missing & {0} --create abc & done; wait",
                 append));
    EXPECT_EQ(ok(formatted("vkmr merge {} --json | jq .records", kind)), "24\n");
  }
  fails("vkmr --create --resume a --save-state b abc", 2, "the same file");
}

TEST_F(OwnLogs, HavePrefixesOfEverySize) {
  ok("seq 700 >all");
  for (const char* options : {"--scheme bitcoin", "--scheme rfc6962 --device vulkan",
                              "--scheme rfc6962 --device reference"}) {
    for (const int size : {1, 3, 256, 511, 700}) {
      ok(formatted("seq {} | vkmr --tag {} >line", size, std::string(options).substr(0, 16)));
      EXPECT_EQ(ok(formatted("vkmr --prefix --expect line {} --json all | jq .following", options)),
                formatted("{}\n", 700 - size));
      fails(formatted("sed {}s/$/x/ all | vkmr --prefix --expect line --device cpu", size), 1,
            "the root is");
    }
  }
  fails("seq 699 | vkmr --prefix --expect line", 1, "fewer than the 700");
  fails("vkmr --prefix --expect $ROOT abc", 2, "a line from --tag");
  EXPECT_EQ(ok("vkmr --tag all >ROOTS; echo more >>all; vkmr --check --prefix ROOTS"), "all: OK\n");
  EXPECT_EQ(run("sed -i 5d all; vkmr --check --prefix ROOTS").out, "all: FAILED\n");
}

TEST_F(OwnLogs, HavePrefixesBesideWhatIsSaved) {
  make_log(300);
  const std::string check = " | vkmr --prefix --checkpoint log/checkpoint --resume t --save-tree u";
  ok("seq 0 999 | vkmr --scheme rfc6962 --save-tree whole");
  for (const int saved : {5, 300, 400}) {
    ok(formatted("seq 0 {} | vkmr --scheme rfc6962 --save-tree t", saved - 1));
    ok("seq 0 999" + check + " --skip-saved; cmp u whole");
    const std::string append = formatted("seq {} 999{}", saved, check);
    saved > 300 ? fails(append, 2, "--skip-saved") : void(ok(append + "; cmp u whole"));
  }
}

TEST_F(OwnLogs, GetATaggedLineWhenAllIsHashed) {
  ok("vkmr --save-state state abc; echo d >>abc");
  EXPECT_EQ(ok("vkmr --tag --resume state --skip-saved abc"), ok("vkmr --tag abc"));
}

TEST_F(OwnLogs, TheOwnersPageWorks) {
  const Outcome outcome = run(recipes_in("signing.md"));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::AllOf(::testing::StartsWith("OK: 1 proof\n"),
                                            ::testing::HasSubstr("\n42c42\n")));
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("it does not begin with the 1500 records"));
}

}  // namespace
}  // namespace vkmr::test
