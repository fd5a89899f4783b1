#include "formats/cometbft.hpp"

#include "base/base64.hpp"
#include "hash/sha256/messages.hpp"
#include "schemes/table.hpp"

namespace vkmr {

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the JSON.
std::optional<Claim> read_cometbft_proof(const Json& value) {
  if (value.has("leaf_hash") && value.has("total")) {
    return Claim{InclusionClaim{.scheme = &rfc6962_scheme(),
                                .size = value.read("total", log_number),
                                .index = value.has("index") ? value.read("index", log_number) : 0,
                                .leaf = value.read("leaf_hash", base64_digest),
                                .path = value.has("aunts")
                                            ? value.read("aunts", each(base64_digest))
                                            : std::vector<Digest>()}};
  }
  const Json* const inner = value.find("proof");
  std::optional<Claim> whole = inner != nullptr ? read_cometbft_proof(*inner) : std::nullopt;
  if (!whole) return std::nullopt;
  auto& claim = std::get<InclusionClaim>(whole->proof);
  if (value.has("root_hash"))
    claim.root = parse_typed_digest(value.read("root_hash", &Json::string));
  for (const std::string_view field : {"data", "tx"}) {
    if (!value.has(field)) continue;
    // The record is the transaction's hash.
    const Digest record = sha256::hash(from_base64(value.read(field, &Json::string)));
    if (claim.scheme->leaf(record) != claim.leaf) {
      whole->flaw =
          formatted("wrong leaf: the proof is not for the transaction in its \"{}\"", field);
    }
  }
  return whole;
}

}  // namespace vkmr
