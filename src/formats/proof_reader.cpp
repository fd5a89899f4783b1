#include "formats/proof_reader.hpp"

#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/proof_formats.hpp"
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
  if (!value.fields().empty() && claims_format().detect(value.fields().front()))
    return "this is a file of claims; pass it through jq -c '.[]'";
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

}  // namespace

void read_proofs(ByteSource& source,
                 const std::function<void(const Claim&, std::uint64_t line)>& take) {
  JsonReader reader([&](MutableBytes into) { return source.read(into); }, {.bytes = kMaxProofSize});
  std::uint64_t line = 1;
  const ClaimSink sink = [&](const Claim& claim) { take(claim, line); };
  while (const std::optional<char> first = reader.peek()) {
    // Files that were joined may each have a byte order mark.
    if (reader.starts_with(kByteOrderMark)) {
      reader.skip_bytes(kByteOrderMark.size());
      continue;
    }
    line = reader.line();
    try {
      const bool is_json = std::string_view("{[\"").find(*first) != std::string_view::npos;
      read_any_format(is_json ? reader.read() : read_proof_text(reader), sink);
    } catch (Error& error) {
      error.add_place(formatted("line {}", line));
      throw;
    }
  }
}

}  // namespace vkmr
