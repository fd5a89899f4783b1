#include "formats/proof_formats.hpp"

#include <array>

#include "base/error.hpp"
#include "formats/hex_list.hpp"

namespace vkmr {

std::string ProofContext::value_of_row(std::uint64_t row) const {
  std::string value;
  const HeldTree& tree = held_tree();
  if (values != nullptr) {
    values->append_to(value, row);
  } else {
    append_hex(tree.nodes()[tree.slot_of(row)], ByteOrder::digest, value, tree.scheme().hex_prefix);
  }
  return value;
}

std::span<const ProofFormat* const> all_proof_formats() {
  static const std::array table{&json_format(),       &electrum_format(),  &txoutproof_format(),
                                &tlog_format(),       &dump_format(),      &claims_format(),
                                &multiproof_format(), &bare_path_format(), &ct_format(),
                                &cometbft_format(),   &sigstore_format()};
  return table;
}

std::unique_ptr<ProofWriter> make_proof_writer(const ProofFormat& format,
                                               const ProofContext& context) {
  const auto require = [&](bool is_met, std::string_view need) {
    if (!is_met) throw InputError("--format {} needs {}", format.name, need);
  };
  if (format.scheme != nullptr)
    require(format.scheme == context.spec.scheme, formatted("--scheme {}", format.scheme->name));
  require(!format.needs_block_header || context.block_header, "--block-header");
  require(!format.needs_checkpoint || context.checkpoint, "--checkpoint");
  require(!format.needs_held_tree || context.held_tree, "a tree that holds its leaves");
  require(!format.needs_addresses ||
              (context.values != nullptr && context.values->types().columns()[0].is_address()),
          "rows whose first column is an address: data with --types, or a dump");
  for (const ProofFormat* other : all_proof_formats()) {
    if (context.block_height && !format.takes_block_height && other->takes_block_height)
      throw InputError("--block-height needs --format {}", other->name);
    if (context.block_header && !format.needs_block_header && other->needs_block_header)
      throw InputError("--block-header needs --format {}", other->name);
  }
  return format.writer(context);
}

}  // namespace vkmr
