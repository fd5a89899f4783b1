// The result of the Electrum protocol's blockchain.transaction.get_merkle, one a line.

#include "formats/hex_list.hpp"
#include "formats/proof_formats.hpp"

namespace vkmr {
namespace {

class ElectrumLines final : public ProofWriter {
 public:
  /// The records do not tell the block's height. Without one, its field is left out.
  explicit ElectrumLines(const ProofContext& context)
      : head_(context.block_height
                  ? formatted(R"({{"block_height":{},"merkle":)", *context.block_height)
                  : R"({"merkle":)") {}

  void write(const InclusionProof& proof, std::string& out) override {
    path_.append(proof.path, out += head_);
    out.append(R"(,"pos":)").append(std::to_string(proof.index)).append("}\n");
  }

  [[nodiscard]] std::unique_ptr<ProofWriter> copy() const override {
    return std::make_unique<ElectrumLines>(*this);
  }

 private:
  std::string head_;
  HexList path_{ByteOrder::display};
};

void read_electrum_proof(const Json& value, const ClaimSink& sink) {
  sink({InclusionClaim{.scheme = &bitcoin_scheme(),
                       .index = value.read("pos", &Json::number),
                       .path = value.read("merkle", each(hex_digest(ByteOrder::display)))},
        ByteOrder::display});
}

}  // namespace

const ProofFormat& electrum_format() {
  static const ProofFormat format{
      .name = "electrum",
      .scheme = &bitcoin_scheme(),
      .takes_block_height = true,
      .detect = [](const Json& value) { return value.has("merkle"); },
      .read = read_electrum_proof,
      .writer = new_writer<ElectrumLines>,
  };
  return format;
}

}  // namespace vkmr
