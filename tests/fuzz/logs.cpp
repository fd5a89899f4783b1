#include <algorithm>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "fuzz/target.hpp"
#include "log/entry_bundle.hpp"
#include "log/signers.hpp"
#include "schemes/table.hpp"

namespace vkmr::fuzz {
namespace {

void fuzz_keys(std::string_view text) {
  for (const VerifierKey& key :
       unless_refused([&] { return parse_keys(text); }).value_or(std::vector<VerifierKey>())) {
    static_cast<void>(key.id_under(key.name));
    require(parse_keys(to_base64(key.public_key.der())).front().public_key == key.public_key,
            "no round trip");
  }
}

constexpr std::string_view kVerifierKey =
    "example.com/test+0baff4b5+AepKbGPinFIKvvVQexMuxfmVR3auvr57kkIe6mkURtIs";

Texts key_seeds() {
  const std::string der = to_base64(parse_keys(kVerifierKey).front().public_key.der());
  return {formatted("# a log\n{}\n{}\n", kVerifierKey, der),
          formatted("-----BEGIN PUBLIC KEY-----\n{}\n-----END PUBLIC KEY-----\n", der),
          formatted(R"({{"tlogs":[{{"baseUrl":"https://log/","publicKey":{{"rawBytes":"{}"}}}}]}})",
                    der)};
}

constexpr std::string_view kSignedText =
    "example.com/test\n256\ngoUV0DPBnYyQHzfsy4rtkZZncDSG+NL/8c9wQDIcXbE=\n";

void fuzz_note(std::string_view text) {
  const auto checkpoint = unless_refused([&] { return parse_checkpoint(text); });
  if (!checkpoint) return;
  VerifierKey key = parse_keys(kVerifierKey).front();
  static const Signers signers({key}, {}, std::nullopt);
  if (unless_refused([&] { return signers.check(*checkpoint); }))
    require(checkpoint->signed_text() == kSignedText, "a forgery");
  for (const NoteSignature& line : checkpoint->signatures) {
    for (const SignatureType type :
         {SignatureType::cosignature, SignatureType::rfc6962, SignatureType::ml_dsa}) {
      key.type = type;
      require(!key.has_signed(*checkpoint, line), "a signature that passes as another type");
    }
  }
}

Texts note_seeds() {
  return {
      formatted("{}\n\xe2\x80\x94 example.com/test "
                "C6/0tRgSBf44KrTkeKfXECbElJFm3glB6J4tDhiQkIcIWuJFltPhUXNS03g/"
                "j2e0XP2WzzdlJtgg7iAKEFnDlfbaBw4=\n",
                kSignedText),
      formatted(
          R"({{"tree_size":1,"timestamp":2,"sha256_root_hash":"{}","tree_head_signature":"BAMAAQA="}})",
          to_base64(Digest{}))};
}

void fuzz_entries(std::string_view bytes) {
  for (const EntryFormat format :
       {EntryFormat::tlog_tiles, EntryFormat::static_ct, EntryFormat::go_checksums}) {
    EntryBundle bundle;
    std::copy(bytes.begin(), bytes.end(), bundle.file().resize(bytes.size()).begin());
    if (!unless_refused([&] { return bundle.parse(format, 2, 0, kMiB), true; })) continue;
    const auto records = bundle.records();
    require(records.size() == 2 && records[0].end <= records[1].begin, "records that overlap");
    // This reads all of them, and their margins.
    std::array<Digest, 2> leaves{};
    rfc6962_scheme().hasher().hash_leaves(bundle.data(), records, leaves.data());
  }
}

Texts entry_seeds() {
  const auto bytes = [](const std::string& hex) { return std::string(text_of(from_hex(hex))); };
  return {"a\n\nb\nc\n\n", bytes("000161000162"),
          bytes(formatted("{:020}000001610000"
                          "0000"
                          "{:020}{:064}000001620000"
                          "00000163"
                          "0000",
                          0, 1, 0)),
          bytes("1f8b08000000000000034be4e24ae2e20200439b0e0606000000")};
}

}  // namespace

std::vector<Target> log_targets() {
  return {{"keys", fuzz_keys, key_seeds},
          {"note", fuzz_note, note_seeds},
          {"entries", fuzz_entries, entry_seeds}};
}

}  // namespace vkmr::fuzz
