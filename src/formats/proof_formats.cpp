#include "formats/proof_formats.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/hex_list.hpp"
#include "formats/text_file.hpp"

namespace vkmr {
namespace {

/// What to say about a value that no format has taken.
std::string_view cause_for_unknown(const Json& value) {
  const std::string_view text = value.type() == Json::Type::string ? value.string() : "";
  if (text.starts_with("version=") || text.starts_with("leaf_index="))
    return "this is a Sigsum proof, which vkmr does not read; check it with sigsum-verify";
  if (value.has("merkleroot") && value.has("tx")) return kBlockIsNoProof;
  if ((value.has("blockHeight") && value.has("path")) || value.has("txOrId") ||
      value.has("auxpow") || value.has("chainmerklebranch"))
    return kUnreadBitcoinProofs;
  if (value.has("branch")) {
    return "an Electrum header proof states no position; pass it through "
           "jq '{merkle: .branch, pos: HEIGHT}'";
  }
  return "not a proof in a known format (vkmr, Electrum, txoutproof, tlog, Sigstore, CT, CometBFT "
         "or OpenZeppelin)";
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the JSON.
void read_any_format(const Json& value, const ClaimSink& sink) {
  if (const Json* error = value.find("error")) refuse_rpc_error(*error, "proof");
  for (const ProofFormat* format : all_proof_formats()) {
    if (format->detect != nullptr && format->detect(value)) return format->read(value, sink);
  }
  if (const Json* result = value.find("result")) return read_any_format(*result, sink);
  if (value.type() != Json::Type::array) throw InputError("{}", cause_for_unknown(value));
  for (const Json& element : value.elements()) read_any_format(element, sink);
}

/// A line, or in a format with a mark, all the lines up to the next proof.
Json read_proof_text(JsonReader& reader) {
  std::string text(reader.read_line());
  for (const ProofFormat* format : all_proof_formats()) {
    if (format->mark.empty() || !text.starts_with(format->mark)) continue;
    const std::string after_join = std::string(kByteOrderMark).append(format->mark);
    while (!reader.starts_with(format->mark) && !reader.starts_with(after_join)) {
      const std::string_view line = reader.read_line();
      if (line.empty()) break;
      check_size(text += line, kMaxProofSize, "proof");
    }
  }
  return {Json::Type::string, text};
}

bool read_large_object(JsonReader& reader, const ClaimSink& sink) {
  // Most proofs are vkmr's own, and looking further would slow them down.
  if (reader.starts_with(R"({"version")")) return false;
  const std::string start(reader.look_ahead(kKiB));
  std::string_view name = trimmed(std::string_view(start).substr(1));
  if (!name.starts_with('"')) return false;
  name = name.substr(1, name.find('"', 1) - 1);
  const auto formats = all_proof_formats();
  return std::any_of(formats.begin(), formats.end(), [&](const ProofFormat* format) {
    return format->read_large != nullptr && format->read_large(start, name, reader, sink);
  });
}

void read_all_proofs(JsonReader reader, const ProofSink& take) {
  std::uint64_t line = 1;
  const ClaimSink sink = [&](Claim claim) {
    if (claim.line > 0) line = claim.line;
    take(std::move(claim), line);
  };
  while (const std::optional<char> first = reader.peek()) {
    // Files that were joined may each have a byte order mark.
    if (reader.starts_with(kByteOrderMark)) {
      reader.skip_bytes(kByteOrderMark.size());
      continue;
    }
    line = reader.line();
    try {
      if (first == '{' && read_large_object(reader, sink)) continue;
      const bool is_json = std::string_view("{[\"").find(*first) != std::string_view::npos;
      read_any_format(is_json ? reader.read() : read_proof_text(reader), sink);
    } catch (Error& error) {
      error.add_place(formatted("line {}", line));
      throw;
    }
  }
}

}  // namespace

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
              (context.values != nullptr && context.values->types().first_address_column()),
          "rows that have an address: data with --types, or a dump");
  for (const ProofFormat* other : all_proof_formats()) {
    if (context.block_height && !format.takes_block_height && other->takes_block_height)
      throw InputError("--block-height needs --format {}", other->name);
    if (context.block_header && !format.needs_block_header && other->needs_block_header)
      throw InputError("--block-header needs --format {}", other->name);
  }
  return format.writer(context);
}

void read_proofs(ByteSource& source, const ProofSink& take, TextPlace start) {
  const auto read = [&](MutableBytes into) { return source.read(into); };
  read_all_proofs({read, {.bytes = kMaxProofSize}, start}, take);
}

void read_proofs(std::string_view text, const ProofSink& take, TextPlace start) {
  read_all_proofs({text, {.bytes = kMaxProofSize}, start}, take);
}

std::size_t whole_proofs_in(std::string_view text) {
  // A JSON string has no LF, and within a value a comma would stand between these two braces.
  for (std::size_t end = text.size();
       (end = text.substr(0, end).rfind("\n{")) != std::string_view::npos;) {
    if (text.substr(0, end).ends_with('}') || text.substr(0, end).ends_with("}\r")) return end + 1;
  }
  return 0;
}

}  // namespace vkmr
