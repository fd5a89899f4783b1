#include <utility>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/logs_fixture.hpp"
#include "support/vectors.hpp"

namespace vkmr::test {
namespace {

using Signatures = Logs;

TEST_F(Signatures, OfEveryTypeHoldWithEveryFormOfKey) {
  for (const std::string signer :
       {"01,example.com/log,ed", "02,some.other.name,ec", "05,example.com/log,ec"}) {
    const std::string key = signer.substr(signer.size() - 2);
    const std::string report = make_log(3, "--sign " + signer);
    // A line under a known name, with an unknown ID.
    ok(
        formatted("sed 5d log/checkpoint >note; echo '\xe2\x80\x94 example.com/log anVuayBqdW5r' "
                  ">>note; cp {0}.{1}.vkey vkey; "
                  "openssl pkey -in {0} -pubout >pem; openssl pkey -in {0} -pubout -outform DER "
                  ">der; base64 der >b64; "
                  "{{ echo '# keys'; cat pem vkey; }} | sed 's/$/\\r/' >list",
                  key, signer.substr(0, 2)));
    for (const char* form :
         {"vkey", "$(cat vkey)", "pem", "der", "b64", "$(base64 -w 0 der)", "list"})
      EXPECT_EQ(ok(formatted("vkmr verify --key {} note", form)), report) << signer << form;
    EXPECT_EQ(ok("sed 's/$/\\r/' note | iconv -t UTF-16 | vkmr verify --key vkey"), report);
    // The origin, the size, the root, and the signature's ID, start and end.
    for (const int offset : {0, 16, 20, 84, 95, -40}) {
      with_bit_changed("note", offset,
                       [&] { fails("vkmr verify --key vkey note", 1, " signature: "); });
    }
    fails("sed '3a extension' note | vkmr verify --key vkey", 1, "bad signature");
  }
}

TEST_F(Signatures, OfWitnessesNeedAQuorumAndTheLog) {
  ok("for w in w1 w2 w3; do openssl genpkey -algorithm ed25519 -out $w; done; cp w1 alias");
  make_log(3, "--sign 04,one,w1 --sign 04,two,w2 --sign 04,alias,alias --sign 04,three,w3");
  ok("sed '$d' log/checkpoint >note; cat w?.04.vkey alias.04.vkey >witnesses; cat ed.01.vkey "
     "witnesses >all");
  const std::string verify = "vkmr verify --key ed.01.vkey --witness witnesses ";
  ok(verify + "log/checkpoint && vkmr verify --key all --witness all log/checkpoint");
  ok(verify + "--quorum 2 note");
  fails(verify + "note", 1, "too few cosignatures: 2 of the 3 needed; there is none from three");
  fails(verify + "--quorum 4 note", 2, "a quorum of 4 needs more witnesses than 3");
  fails("sed 5d note | vkmr verify --key all", 1, "a witness cannot stand in for the log");
  fails("sed 5d note | " + verify + "--quorum 1", 1, "no signature");
  fails("vkmr verify --key ed.01.vkey --witness ed.01.vkey note", 2, "its own witness");
  ok("cp w2 second");
  make_log(3, "--sign 04,example.com/log,ed --sign 01,one,w1 --sign 04,one,second");
  fails("vkmr verify --key ed.01.vkey --witness ed.04.vkey log/checkpoint", 2, "its own witness");
  fails("cat ed.01.vkey w1.01.vkey >both; vkmr verify --key both --witness both log/checkpoint", 2,
        "both as one of several logs and as a witness");
  fails("sed 5d log/checkpoint | vkmr verify --key both", 1, "nor can another log");
  fails(
      "cat w[12].04.vkey second.04.vkey >joined; vkmr verify --key ed.01.vkey --witness joined "
      "--quorum 2 note",
      2, "more witnesses than 1");
  make_log(3, "--sign 04,one,w1 --sign 04,three,w3");
  with_bit_changed("log/checkpoint", -20, [&] {
    fails(verify + "--quorum 1 log/checkpoint", 1, "bad signature: that of three");
  });
  for (const char* damage : {"s/.==$/@==/", "s/.==$/B==/", "s/$/ more/", "s/ [^ ]*$//"}) {
    ok(formatted("sed '${}' log/checkpoint >damaged", damage));
    fails(verify + "--quorum 1 damaged", 1, "bad signature: that of three is damaged");
    ok("vkmr verify --key ed.01.vkey --witness w1.04.vkey damaged");
  }
}

TEST_F(Signatures, RefuseBadKeysWithoutShowingSecrets) {
  make_log(3);
  for (const auto& [key, cause] : std::vector<std::pair<std::string, std::string>>{
           {"ed", "--key: ed: this is a private key"},
           {"PRIVATE+KEY+log+01234567+AQcH",
            "vkmr: --key: this is a private key; give the public one\n"},
           {"x$(cat ed.01.vkey)", "the verifier key is damaged"},
           {"log+01234567+AwcH", "the key has type 03"},
           {"abc", "expected a verifier key"},
           {"/dev/null", "it has no key"},
           {"missing", "missing: cannot open"}}) {
    fails(formatted("vkmr verify --key {} log/checkpoint", key), 2, cause);
  }
}

TEST_F(Signatures, MakeACheckpointAnExpectation) {
  make_log(3);
  const std::string check = " | vkmr --key ed.01.vkey --checkpoint log/checkpoint";
  EXPECT_EQ(ok("seq 0 2" + check), hex_root(SchemeId::rfc6962, {"0", "1", "2"}) + "\n");
  fails("seq 0 3" + check + " --save-state s; test $? = 1 -a ! -e s && exit 1", 1, "wrong size");
  fails("seq 3" + check, 1, "wrong root");
  with_bit_changed("log/checkpoint", 0, [&] { fails("seq 0 2" + check, 1, "bad signature"); });
  fails("vkmr verify --key ed.01.vkey --record 1 log/checkpoint", 2,
        "this is a checkpoint and no proof");
}

/// Proofs about `seq 0 10`, in the forms of other programs. `old` and `new` are the checkpoints of
/// 6 and 11 records.
class ServedProofs : public Logs {
 protected:
  ServedProofs() {
    make_log(6);
    ok("cp log/checkpoint old");
    make_log(11, "--sign 05,example.com/log,ec");
    ok("cp log/checkpoint new; vkmr prove --tree log --index 9 >inclusion; vkmr prove --tree log "
       "--consistency 6 >consistency");
  }

  /// A filter of jq, which has the proof's hashes as $hashes and its root as $root, in base64.
  std::string reshaped(const std::string& proof, const std::string& filter) const {
    std::vector<std::string> hashes;
    for (const std::string& hex : split(trimmed(ok("jq -r '.root, .path[]' " + proof)), "\n"))
      hashes.push_back(to_base64(from_hex(hex)));
    return formatted(
        R"(jq --rawfile note new '["{}"] as $all | $all[0] as $root | $all[1:] as $hashes | {}' {} | )",
        joined(hashes, "\",\""), filter, proof);
  }
};

TEST_F(ServedProofs, OfSigstoreNeedOnlyTheKey) {
  ok(R"sh(jq -n --arg key "$(openssl pkey -in ed -pubout -outform DER | base64 -w 0)" \
    '{tlogs: [{baseUrl: "https://example.com/log", publicKey: {rawBytes: $key}}]}' >trusted_root.json)sh");
  const std::string entry =
      R"({canonicalizedBody: "OQ==", inclusionProof: {logIndex: "9", treeSize: "11", rootHash: $root, hashes: $hashes, checkpoint: {envelope: $note}}})";
  const std::string bundle = entry + " | {verificationMaterial: {tlogEntries: [.]}}";
  const std::string verify = "vkmr verify --key trusted_root.json";
  for (
      const std::string& filter :
      {bundle, bundle + " | {attestations: [{bundle: .}]}",
       bundle + " | [{attestation: {bundle: .}}]",
       entry + " | {version: 1, verification_material: {transparency_entries: [.]}} | {version: 1, "
               "attestation_bundles: [{attestations: [.]}]}",
       std::string(
           R"({canonicalized_body: "OQ", inclusion_proof: {log_index: 9, tree_size: 11, root_hash: $root, )"
           R"(hashes: ($hashes | map(gsub("\\+"; "-") | gsub("/"; "_"))), checkpoint: {envelope: $note}}})")}) {
    const Outcome outcome = run(reshaped("inclusion", filter) + verify + " --record 9");
    EXPECT_EQ(outcome.out, "OK: 1 proof\n") << filter << outcome.err;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("cosign"));
  }
  EXPECT_EQ(ok(reshaped("inclusion", bundle) + verify + " --json | jq .only_inclusion"), "true\n");
  fails(reshaped("inclusion", entry + " | del(.inclusionProof.checkpoint)") + verify, 1,
        "the proof carries no checkpoint");
  fails(reshaped("inclusion", entry + R"( | .canonicalizedBody = "OA==")") + verify, 1,
        "wrong root");
  fails(reshaped("inclusion", bundle + R"( | {attestations: [{bundle: .}, {bundle_url: "x"}]})") +
            verify,
        2, "only the URL");

  ok("for size in old new; do vkmr prove --tree log --checkpoint $size --index 2 --format tlog; "
     "done >two");
  EXPECT_EQ(ok(verify + " --record 2 two"), "OK: 2 proofs\n");
  EXPECT_EQ(ok("vkmr verify --key ec.05.vkey --record 2 --json two | jq .ok; true"),
            "false\ntrue\n");
  fails(verify + " inclusion", 1, "no signature");
}

TEST_F(ServedProofs, OfCtAndRekorTakeTheirSizesFromCheckpoints) {
  const std::string by_hash =
      reshaped("inclusion", "{leaf_index: 9, audit_path: $hashes}") + "vkmr verify ";
  ok(R"sh(sed -n '$s/.* //p' new | base64 -d | tail -c +13 | base64 -w 0 |
    jq -R --arg root "$(sed -n 3p new)" '{tree_size: 11, timestamp: 1700000000, sha256_root_hash: $root, tree_head_signature: .}' >sth)sh");
  ok(by_hash + "--checkpoint sth --key ec.05.vkey --record 9");
  EXPECT_EQ(ok("vkmr verify --key ec.05.vkey sth"), ok("vkmr verify --key ed.01.vkey new"));
  fails("sed s/1700/1701/ sth | vkmr verify --key ec.05.vkey", 1, "no signature");
  fails(by_hash + "--checkpoint sth --record 8", 1, "wrong root");
  fails(by_hash + "--scheme rfc6962 --root $LOG_ROOT --record 9", 2, "states no size");

  for (const char* filter : {"{consistency: $hashes}", "{hashes: .path, rootHash: .root}", "."}) {
    const std::string verify = reshaped("consistency", filter) + "vkmr verify --checkpoint new ";
    ok(verify + "--old-checkpoint old --key ed.01.vkey");
    ok(verify + "--old-root $(sed -n 3p old) --old-size 6");
    fails(verify + "--old-root $(sed -n 3p old) --old-size 7", 1, "wrong ");
    fails(verify + "--old-checkpoint <(sed 1s/log/other/ old)", 1, "wrong origin");
    fails(verify + "--old-checkpoint old --key ec.05.vkey", 1, "old: no signature");
  }
  ok(R"(echo '{"consistency":null}' | vkmr verify --old-checkpoint new --checkpoint sth)");
}

TEST_F(ServedProofs, OfCometBftAreAboutHashedTransactions) {
  const std::string root = ok(recipes_in("proofs.md", "## CometBFT")).substr(0, 64);
  std::vector<std::string> hashes;
  for (const std::string& transaction : kAbc)
    hashes.emplace_back(text_of(oracle::sha256(transaction)));
  EXPECT_EQ(root, hex_root(SchemeId::rfc6962, hashes));

  ok("for t in a b c; do printf $t | sha256sum | head -c 65; echo; done | vkmr prove --scheme "
     "rfc6962 --input hex --index 1 >comet");
  const auto reply = [&](const std::string& data) {
    return reshaped(
               "comet",
               formatted(
                   R"({{result: {{proof: {{root_hash: .root, data: "{}", proof: {{total: "3", index: "1", leaf_hash: "{}", aunts: $hashes}}}}}}}})",
                   data, to_base64(oracle::leaf(SchemeId::rfc6962, hashes[1])))) +
           "vkmr verify --scheme rfc6962 --root " + root;
  };
  ok(reply("Yg=="));
  fails(reply("Yw=="), 1, "wrong leaf");
}

class LogVectors : public Logs {
 protected:
  void SetUp() override {
    VKMR_SKIP_WITHOUT_VECTORS();
    ok(formatted("cd {}; cp -r --no-preserve=mode logs/* field rekor ~-",
                 shell_word(vectors_folder().string())));
  }

  /// Each row has a file, a kind and an expected value.
  std::vector<std::vector<std::string>> rows(const std::string& condition,
                                             const std::string& table = "expected.tsv") const {
    std::vector<std::vector<std::string>> found;
    for (const std::string& line :
         split(trimmed(ok(formatted(R"(awk -F '\t' 'NR > 1 && {}' {})", condition, table))), "\n"))
      found.push_back(split(line, "\t"));
    return found;
  }

  void check_note(const std::vector<std::string>& row) const {
    const std::string stem = row.at(0).substr(0, row[0].size() - 5);
    const std::string both = row[1].ends_with("0x04") ? formatted("--witness {}.vkeys ", stem) : "";
    const std::string verify = formatted("vkmr verify --key {}.vkeys {}{}", stem, both, row[0]);
    EXPECT_EQ("valid; " + ok(verify + kSizeAndRoot), row.at(2) + "\n");
    const std::string note = shell_.read(row[0]);
    const std::string signer = split(shell_.read(stem + ".vkeys"), "+").front();
    for (const std::size_t offset : {std::size_t{1}, note.find('\n') + 1,
                                     note.rfind(formatted(" {} ", signer)) + signer.size() + 40}) {
      with_bit_changed(row[0], static_cast<int>(offset), [&] { expect_refusal(verify); });
    }
  }

  static constexpr const char* kSizeAndRoot = R"sh( --json | jq -r '"\(.size) \(.root)"')sh";
};

TEST_F(LogVectors, NotesPassAndFailWithOneBitChanged) {
  for (const auto& row : rows("$2 ~ /^note/ && $2 !~ /0x06/")) check_note(row);
  ok("cd notes; for log in rekor1 rekor2-staging; do vkmr verify --key $log.trusted_root.json "
     "$log.note || exit; done");
}

TEST_F(LogVectors, LogsPassAndFailWithOneBitChanged) {
  for (const auto& row : rows("$2 !~ /^note/")) {
    const std::string audit = formatted(
        "vkmr verify --log {0} --key $(cat {0}log.vkey 2>&- || cat test.vkey)", row.at(0));
    EXPECT_EQ(ok(audit + kSizeAndRoot), row.at(2) + "\n");
    // That log also has the files of its earlier sizes.
    const std::string files =
        ok(formatted("find {} -type f | grep -E '/(tile/|checkpoint$|latest)' | grep -vE "
                     "'tessera-15.*/([0-9]|1[0-4])$'",
                     row[0]));
    for (const std::string& file : split(trimmed(files), "\n"))
      with_bit_changed(file, 3, [&] { expect_refusal(audit); });
  }
  ok("vkmr verify --log ct-300 --key ct-300/log.der.b64");
}

TEST_F(LogVectors, ServedProofsPass) {
  for (const auto& row :
       rows("$3 == \"OK\" && $1 ~ /^(sigstore|ct|comet)/", "field/expected.tsv")) {
    const std::vector<std::string> old = split(row.at(7), ":");
    const std::string subject = old.size() == 2
                                    ? formatted("--old-size {} --old-root {}", old[0], old[1])
                                    : "--leaf " + row[6];
    ok(formatted("vkmr verify --scheme rfc6962 --root {} --size {} {} field/{}", row[3], row[4],
                 subject, row[0]));
  }
  ok("cd field/ct; vkmr verify --old-checkpoint sth-a-old.json --checkpoint sth-a-new.json "
     "consistency-a.json");
  EXPECT_EQ(ok("cat field/sigstore/* rekor/production-75441652.json | vkmr verify --key "
               "notes/rekor1.trusted_root.json"),
            "OK: 3 proofs\n");
}

// These are skipped before OpenSSL 3.5, once the refusal has been seen.
using MlDsa = Logs;

TEST_F(MlDsa, SignsForALogOrAWitness) {
  if (run("openssl genpkey -algorithm ML-DSA-44 -out pq").status != 0) {
    shell_.write("key", to_base64(from_hex("30820532300b06096086480165030403110382052100" +
                                           std::string(2624, '0'))));
    fails("vkmr verify --key key abc", 2, "ML-DSA key (type 06), which needs OpenSSL 3.5");
    GTEST_SKIP() << "this OpenSSL has no ML-DSA";
  }
  const std::string report = make_log(3, "--sign 06,witness,pq");
  EXPECT_EQ(ok("vkmr verify --key ed.01.vkey --witness pq.06.vkey log/checkpoint"), report);
  fails("sed 5d log/checkpoint | vkmr verify --key ed.01.vkey --key pq.06.vkey", 1,
        "a witness cannot stand in");
  make_log(3, "--sign 06,example.com/log,pq");
  EXPECT_EQ(ok("sed 5d log/checkpoint | vkmr verify --key ed.01.vkey --key pq.06.vkey"), report);
  with_bit_changed("log/checkpoint", 0, [&] {
    fails("vkmr verify --key pq.06.vkey log/checkpoint", 1, "bad signature");
  });
}

using MlDsaNotes = LogVectors;

TEST_F(MlDsaNotes, PassAndFailWithOneBitChanged) {
  if (run("openssl genpkey -algorithm ML-DSA-44").status != 0)
    GTEST_SKIP() << "this OpenSSL has no ML-DSA";
  for (const auto& row : rows("$2 ~ /0x06/")) check_note(row);
}

}  // namespace
}  // namespace vkmr::test
