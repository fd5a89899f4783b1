#include "formats/sigstore.hpp"

#include <algorithm>
#include <utility>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "formats/checkpoint.hpp"
#include "schemes/table.hpp"

// Bundles are protocol buffers in JSON: numbers are strings, hashes are base64, and a zero or an
// empty list is left out. The REST API has plain numbers and hex.
namespace vkmr {
namespace {

std::uint64_t log_number(const Json& value) {
  return value.type() == Json::Type::string ? parse_log_number(value.string()) : value.number();
}

Digest log_digest(const Json& value) {
  const std::string_view text = value.string();
  return text.size() == 2 * sizeof(Digest) ? parse_digest(text) : parse_base64_digest(text);
}

Checkpoint checkpoint_in(const Json& value) {
  return parse_checkpoint(value.has("envelope") ? value.read("envelope", &Json::string)
                                                : value.string());
}

Claim inclusion_proof(const Json& value) {
  const std::uint64_t size = value.read("treeSize", log_number);
  const Digest root = value.read("rootHash", log_digest);
  InclusionClaim claim{.scheme = &rfc6962_scheme(), .size = size, .root = root};
  // The entry's own logIndex counts through all of a log's trees; this one is within the tree.
  if (value.has("logIndex")) claim.index = value.read("logIndex", log_number);
  if (value.has("hashes")) claim.path = value.read("hashes", each(log_digest));
  std::optional<std::string> origin;
  if (value.has("checkpoint")) {
    const Checkpoint checkpoint = value.read("checkpoint", checkpoint_in);
    checkpoint.check_tree(size, root);
    origin = checkpoint.origin;
  }
  return {.proof = std::move(claim), .is_signed = true, .origin = std::move(origin)};
}

bool is_entry(const Json& value) {
  return value.has("inclusionProof") || value.has("canonicalizedBody") || value.has("body") ||
         value.has("verification");
}

Claim log_entry(const Json& entry) {
  const Json* verification = entry.find("verification");
  const Json& holder = verification != nullptr ? *verification : entry;
  if (!holder.has("inclusionProof")) throw InputError("the log entry has no inclusion proof");
  Claim whole = holder.read("inclusionProof", inclusion_proof);
  auto& claim = std::get<InclusionClaim>(whole.proof);
  const std::string_view body = verification != nullptr ? "body" : "canonicalizedBody";
  if (entry.has(body)) {
    claim.leaf = entry.read(
        body, [&](const Json& value) { return claim.scheme->leaf(from_base64(value.string())); });
  }
  return whole;
}

}  // namespace

bool read_sigstore(const Json& value, const ClaimSink& sink) {
  const std::vector<Json>& fields = value.fields();
  if (const Json* material = value.find("verificationMaterial")) {
    const auto claims = material->has("tlogEntries")
                            ? material->read("tlogEntries", each(log_entry))
                            : std::vector<Claim>();
    if (claims.empty()) throw InputError("the bundle has no log entry");
    for (const Claim& claim : claims) sink(claim);
  } else if (is_entry(value)) {
    sink(log_entry(value));
  } else if (value.has("rootHash")) {
    sink(inclusion_proof(value));
  } else if (!fields.empty() && std::all_of(fields.begin(), fields.end(), is_entry)) {
    for (const Json& entry : fields) sink(log_entry(entry));
  } else {
    return false;
  }
  return true;
}

}  // namespace vkmr
