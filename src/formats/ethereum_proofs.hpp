#pragma once

#include "base/block_printer.hpp"
#include "formats/hex_list.hpp"
#include "formats/proof_writer.hpp"
#include "formats/row_values.hpp"
#include "proof/claim.hpp"
#include "proof/held_tree.hpp"

namespace vkmr {

/// A converter for Json::read: the cells of a row that is written as an array.
Cells cells_of(const Json& row);

/// Adds an element to the JSON text of a cell that is an array, which is empty at first.
void add_element(std::string_view element, std::string& cell);

/// Reads a bare array of hashes, an object with `value` and `proof`, or a multiproof. Nothing for
/// other JSON.
std::optional<Claim> read_ethereum_proof(const Json& value);

/// One object, with each row's `value` and `proof` under its address in lower case.
class ClaimsWriter final : public ProofWriter {
 public:
  /// Their first column is an address. They must outlive this.
  ClaimsWriter(const Scheme& scheme, const RowValues& values)
      : values_(values), path_(ByteOrder::digest, scheme.hex_prefix) {}

  void write(const InclusionProof& proof, std::string& out) override;
  void finish(std::string& out) override { out += "\n}\n"; }

 private:
  const RowValues& values_;
  HexList path_;
  std::string value_;
  bool is_first_ = true;
};

/// A row's value: its cells, or without `values`, which may be null, its leaf.
std::string value_of_row(const HeldTree& tree, const RowValues* values, std::uint64_t row);

/// As OpenZeppelin's library has it, and with the leaves' hashes, which its contract takes.
void write_multiproof(const HeldTree& tree, const RowValues* values,
                      const std::vector<std::uint64_t>& rows, BlockPrinter& out);

}  // namespace vkmr
