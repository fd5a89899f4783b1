// The replies to RFC 6962's get-proof-by-hash and get-sth-consistency.

#include "formats/proof_formats.hpp"

namespace vkmr {
namespace {

Claim read_ct_reply(const Json& value) {
  // Go's servers write an empty list as null.
  const auto path_in = [&](std::string_view name) {
    return value.has(name) ? value.read(name, each(base64_digest)) : std::vector<Digest>();
  };
  if (value.has("leaf_index")) {
    return Claim{InclusionClaim{.scheme = &rfc6962_scheme(),
                                .index = value.read("leaf_index", log_number),
                                .path = path_in("audit_path")}};
  }
  return Claim{ConsistencyPath{&rfc6962_scheme(), path_in("consistency")}};
}

}  // namespace

const ProofFormat& ct_format() {
  static const ProofFormat format{
      .name = "ct",
      .detect =
          [](const Json& value) {
            return value.has("leaf_index") || value.mentions("consistency");
          },
      .read = [](const Json& value, const ClaimSink& sink) { sink(read_ct_reply(value)); },
  };
  return format;
}

}  // namespace vkmr
