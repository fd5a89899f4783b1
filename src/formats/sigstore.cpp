// The inclusion proofs of a Sigstore bundle or of a reply that holds bundles, of one log entry as
// bundles or Rekor's REST API have it, or of that API's entries by UUID. Also a bare
// inclusionProof, and Rekor's consistency proof.

#include <algorithm>
#include <utility>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/proof_formats.hpp"

// Bundles are protocol buffers in JSON: numbers are strings, hashes are base64, and a zero or an
// empty list is left out. The REST API has plain numbers and hex.
namespace vkmr {
namespace {

/// Protocol buffers may also spell `treeSize` as `tree_size`. Returns the name that `value` uses.
std::string spelled(const Json& value, std::string_view camel_case) {
  std::string snake_case;
  for (const char letter : camel_case) {
    if (letter >= 'A' && letter <= 'Z') snake_case += '_';
    snake_case += letter;
  }
  snake_case = lower_case(snake_case);
  if (snake_case == camel_case || !value.has(snake_case)) return std::string(camel_case);
  if (value.has(camel_case)) throw InputError("the field \"{}\" stands twice", camel_case);
  return snake_case;
}

bool has_field(const Json& value, std::string_view name) { return value.has(spelled(value, name)); }

template <class Convert>
auto read_field(const Json& value, std::string_view name, const Convert& convert) {
  return value.read(spelled(value, name), convert);
}

/// Takes both the standard and the URL-safe alphabet.
std::vector<std::uint8_t> base64_bytes(const Json& value) {
  std::string text(value.string());
  std::replace(text.begin(), text.end(), '-', '+');
  std::replace(text.begin(), text.end(), '_', '/');
  return from_base64(text);
}

Digest log_digest(const Json& value) {
  const std::string_view text = value.string();
  return text.size() == 2 * sizeof(Digest) ? parse_digest(text)
                                           : digest_from_bytes(base64_bytes(value));
}

Checkpoint checkpoint_in(const Json& value) {
  return parse_checkpoint(value.has("envelope") ? value.read("envelope", &Json::string)
                                                : value.string());
}

Claim inclusion_proof(const Json& value) {
  const std::uint64_t size = read_field(value, "treeSize", log_number);
  const Digest root = read_field(value, "rootHash", log_digest);
  InclusionClaim claim{.scheme = &rfc6962_scheme(), .size = size, .root = root};
  // The entry's own logIndex counts through all of a log's trees; this one is within the tree.
  if (has_field(value, "logIndex")) claim.index = read_field(value, "logIndex", log_number);
  if (value.has("hashes")) claim.path = value.read("hashes", each(log_digest));
  Claim whole{.proof = std::move(claim), .is_sigstore = true};
  if (value.has("checkpoint")) {
    const Checkpoint checkpoint = value.read("checkpoint", checkpoint_in);
    try {
      checkpoint.check_tree(size, root);
    } catch (const MismatchError& error) {
      whole.flaw = error.what();
    }
    whole.origin = checkpoint.origin;
    whole.checkpoint = checkpoint.text;
  }
  return whole;
}

bool is_entry(const Json& value) {
  return has_field(value, "inclusionProof") || has_field(value, "canonicalizedBody") ||
         value.has("body") || value.has("verification");
}

Claim log_entry(const Json& entry) {
  const Json* verification = entry.find("verification");
  const Json& holder = verification != nullptr ? *verification : entry;
  if (!has_field(holder, "inclusionProof"))
    throw InputError("the log entry has no inclusion proof");
  Claim whole = read_field(holder, "inclusionProof", inclusion_proof);
  auto& claim = std::get<InclusionClaim>(whole.proof);
  const std::string_view body = verification != nullptr ? "body" : "canonicalizedBody";
  if (has_field(entry, body))
    claim.leaf = claim.scheme->leaf(read_field(entry, body, base64_bytes));
  return whole;
}

/// The fields that lead to entries: in bundles, in PyPI's attestations and provenance, and in the
/// replies of GitHub, `gh attestation` and npm.
std::vector<std::string> fields_around_entries(const Json& value) {
  std::vector<std::string> names;
  for (const std::string_view name :
       {"verificationMaterial", "tlogEntries", "transparencyEntries", "bundle", "attestation",
        "attestations", "attestationBundles"}) {
    if (has_field(value, name)) names.push_back(spelled(value, name));
  }
  return names;
}

/// Every part must have an entry: one that is passed over would seem to have been verified.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the JSON.
void gather_entries(const Json& value, std::vector<Claim>& claims) {
  const std::size_t before = claims.size();
  if (value.type() == Json::Type::array) {
    for (const Json& element : value.elements()) gather_entries(element, claims);
  } else if (is_entry(value)) {
    claims.push_back(log_entry(value));
  } else {
    // NOLINTNEXTLINE(misc-no-recursion)
    for (const std::string& name : fields_around_entries(value))
      value.read(name, [&](const Json& part) { gather_entries(part, claims); });
  }
  if (claims.size() > before) return;
  throw InputError("{}", has_field(value, "bundleUrl")
                             ? "it has only the URL of its bundle; download that"
                             : "the bundle has no log entry");
}

bool is_sigstore(const Json& value) {
  const std::span<const Json> fields = value.fields();
  return !fields_around_entries(value).empty() || is_entry(value) || has_field(value, "rootHash") ||
         (!fields.empty() && !value.has("result") &&
          std::all_of(fields.begin(), fields.end(), is_entry));
}

void read_sigstore(const Json& value, const ClaimSink& sink) {
  if (!fields_around_entries(value).empty() || is_entry(value)) {
    std::vector<Claim> claims;
    gather_entries(value, claims);
    for (const Claim& claim : claims) sink(claim);
  } else if (has_field(value, "rootHash")) {
    const bool is_inclusion = has_field(value, "treeSize") || has_field(value, "logIndex") ||
                              value.has("checkpoint") || !value.has("hashes");
    // The root in Rekor's consistency reply is its latest, and not that of the size asked for.
    sink(is_inclusion
             ? inclusion_proof(value)
             : Claim{ConsistencyPath{&rfc6962_scheme(), value.read("hashes", each(log_digest))}});
  } else {
    for (const Json& entry : value.fields()) sink(log_entry(entry));
  }
}

}  // namespace

const ProofFormat& sigstore_format() {
  static const ProofFormat format{
      .name = "sigstore",
      .detect = is_sigstore,
      .read = read_sigstore,
  };
  return format;
}

}  // namespace vkmr
