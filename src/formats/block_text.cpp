#include "formats/block_text.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "formats/hex_list.hpp"
#include "input/block.hpp"

namespace vkmr {

namespace {

/// The fields that matter, of a JSON-RPC reply's result or of the text itself.
Json block_fields(std::string_view text) {
  constexpr std::array<std::string_view, 7> kFields{"result", "error", "message", "merkleroot",
                                                    "nTx",    "tx",    "txid"};
  constexpr std::size_t kMostValues = 1 << 20;
  Json reply = Json::parse_fields(text, kFields, kMostValues);
  if (const Json* error = reply.find("error")) refuse_rpc_error(*error, "block");
  if (const Json* result = reply.find("result")) return *result;
  return reply;
}

}  // namespace

std::string block_bytes(std::string text) {
  // A header starts with its version and a hash, which are never all printable.
  const Bytes start = bytes_of(trimmed(text).substr(0, sizeof(BlockHeader)));
  const auto is_text = [](std::uint8_t byte) {
    return is_space(byte) || (byte >= 0x20 && byte < 0x7f);
  };
  if (!std::all_of(start.begin(), start.end(), is_text)) return text;
  if (text_of(start).starts_with('{') || text_of(start).starts_with('[')) {
    const Json result = block_fields(text);
    if (result.type() != Json::Type::string) throw LayoutError("this is JSON, not a raw block");
    text = result.string();
  }
  std::erase_if(text, [](char byte) { return is_space(static_cast<std::uint8_t>(byte)); });
  return std::string(text_of(at_place("not a block", [&] { return from_hex(unquoted(text)); })));
}

BlockSummary parse_block_json(std::string_view text) {
  const Json block = block_fields(text);
  const auto digest = hex_digest(ByteOrder::display);
  const auto txid = [&](const Json& entry) {
    return entry.type() == Json::Type::object ? entry.read("txid", digest) : digest(entry);
  };
  BlockSummary summary{
      at_place("not the JSON of getblock", [&] { return block.read("tx", each(txid)); })};
  if (block.has("merkleroot")) summary.root = block.read("merkleroot", digest);
  if (block.has("nTx") && block.read("nTx", &Json::number) != summary.txids.size()) {
    throw InputError("it lists {}, but its nTx is {}", counted(summary.txids.size(), "transaction"),
                     block.read("nTx", &Json::number));
  }
  return summary;
}

}  // namespace vkmr
