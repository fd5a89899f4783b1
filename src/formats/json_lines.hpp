#pragma once

#include "base/hex.hpp"
#include "formats/proof_formats.hpp"

// The names by which the command line still reaches the table of formats. This header and the three
// that only include it go when `prove` calls make_proof_writer().

namespace vkmr {

template <const ProofFormat& (*kFormat)()>
class WriterOf final : public ProofWriter {
 public:
  WriterOf(ByteOrder order, const RowValues* values)
      : WriterOf(ProofContext{.order = order, .values = values}) {}
  WriterOf(const Scheme& scheme, const RowValues& values)
      : WriterOf(ProofContext{.spec = {&scheme}, .values = &values}) {}
  explicit WriterOf(std::optional<std::uint64_t> height)
      : WriterOf(ProofContext{.block_height = height}) {}
  explicit WriterOf(const BlockHeader& header) : WriterOf(ProofContext{.block_header = header}) {}
  explicit WriterOf(const Checkpoint& checkpoint)
      : WriterOf(ProofContext{.checkpoint = checkpoint}) {}
  explicit WriterOf(ProofContext context)
      : context_(std::move(context)), inner_(kFormat().writer(context_)) {}

  bool begin(const CompactRange& tree) override {
    context_.spec.scheme = &tree.scheme();
    return (inner_ = kFormat().writer(context_))->begin(tree);
  }
  void write(const InclusionProof& proof, std::string& out) override { inner_->write(proof, out); }
  [[nodiscard]] std::unique_ptr<ProofWriter> copy() const override { return inner_->copy(); }
  void finish(BlockPrinter& out) override { inner_->finish(out); }

 private:
  ProofContext context_;
  std::unique_ptr<ProofWriter> inner_;
};

using JsonLinesWriter = WriterOf<json_format>;
using ElectrumWriter = WriterOf<electrum_format>;
using TxOutProofWriter = WriterOf<txoutproof_format>;
using TlogProofWriter = WriterOf<tlog_format>;
using ClaimsWriter = WriterOf<claims_format>;

inline std::string format_consistency(const ConsistencyProof& proof, ByteOrder order) {
  return json_format().write_consistency(proof, order);
}

inline BlockHeader parse_block_header(std::string_view hex) {
  return block_header_from(from_hex(hex));
}

inline void write_multiproof(const HeldTree& tree, const RowValues* values,
                             const std::vector<std::uint64_t>& rows, BlockPrinter& out) {
  const auto writer = multiproof_format().writer(
      {.values = values, .held_tree = [&]() -> const HeldTree& { return tree; }});
  std::string unused;
  for (const std::uint64_t row : rows) writer->write({.index = row}, unused);
  writer->finish(out);
}

}  // namespace vkmr
