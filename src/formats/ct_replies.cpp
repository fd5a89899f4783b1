#include "formats/ct_replies.hpp"

#include "schemes/table.hpp"

namespace vkmr {

std::optional<Claim> read_ct_reply(const Json& value) {
  // Go's servers write an empty list as null.
  const auto path_in = [&](std::string_view name) {
    return value.has(name) ? value.read(name, each(base64_digest)) : std::vector<Digest>();
  };
  if (value.has("leaf_index")) {
    return Claim{InclusionClaim{.scheme = &rfc6962_scheme(),
                                .index = value.read("leaf_index", log_number),
                                .path = path_in("audit_path")}};
  }
  if (!value.mentions("consistency")) return std::nullopt;
  return Claim{ConsistencyPath{&rfc6962_scheme(), path_in("consistency")}};
}

}  // namespace vkmr
