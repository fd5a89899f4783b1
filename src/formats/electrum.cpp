#include "formats/electrum.hpp"

#include <utility>

#include "base/format.hpp"
#include "schemes/table.hpp"

namespace vkmr {

ElectrumWriter::ElectrumWriter(std::optional<std::uint64_t> block_height)
    : head_(block_height ? formatted(R"({{"block_height":{},"merkle":)", *block_height)
                         : R"({"merkle":)") {}

void ElectrumWriter::write(const InclusionProof& proof, std::string& out) {
  out += head_;
  path_.append(proof.path, out);
  out += R"(,"pos":)";
  out += std::to_string(proof.index);
  out += "}\n";
}

bool is_electrum_proof(const Json& value) { return value.has("merkle"); }

Claim read_electrum_proof(const Json& value) {
  InclusionClaim claim{.scheme = &bitcoin_scheme()};
  claim.index = value.read("pos", &Json::number);
  claim.path = value.read("merkle", each(hex_digest(ByteOrder::display)));
  return {std::move(claim), ByteOrder::display};
}

}  // namespace vkmr
