// CometBFT's proof with `aunts`, alone or within the reply to `tx`.

#include "base/base64.hpp"
#include "formats/proof_formats.hpp"
#include "hash/sha256/stream.hpp"

namespace vkmr {
namespace {

// NOLINTBEGIN(misc-no-recursion): these go no deeper than the JSON.
bool is_cometbft_proof(const Json& value) {
  const Json* const inner = value.find("proof");
  return inner != nullptr ? is_cometbft_proof(*inner)
                          : value.has("leaf_hash") && value.has("total");
}

Claim read_cometbft_proof(const Json& value) {
  if (!value.has("proof")) {
    return Claim{InclusionClaim{.scheme = &rfc6962_scheme(),
                                .size = value.read("total", log_number),
                                .index = value.has("index") ? value.read("index", log_number) : 0,
                                .leaf = value.read("leaf_hash", base64_digest),
                                .path = value.has("aunts")
                                            ? value.read("aunts", each(base64_digest))
                                            : std::vector<Digest>()}};
  }
  Claim whole = value.read("proof", read_cometbft_proof);
  auto& claim = std::get<InclusionClaim>(whole.proof);
  if (value.has("root_hash"))
    claim.root = parse_typed_digest(value.read("root_hash", &Json::string));
  for (const std::string_view field : {"data", "tx"}) {
    if (!value.has(field)) continue;
    // The record is the transaction's hash.
    const Digest record = sha256::hash(from_base64(value.read(field, &Json::string)));
    if (claim.scheme->leaf(record) != claim.leaf) {
      whole.flaw =
          formatted("wrong leaf: the proof is not for the transaction in its \"{}\"", field);
    }
  }
  return whole;
}
// NOLINTEND(misc-no-recursion)

}  // namespace

const ProofFormat& cometbft_format() {
  static const ProofFormat format{
      .name = "cometbft",
      .detect = is_cometbft_proof,
      .read = [](const Json& value, const ClaimSink& sink) { sink(read_cometbft_proof(value)); },
  };
  return format;
}

}  // namespace vkmr
