#include "formats/block_text.hpp"

#include <algorithm>
#include <set>

#include "base/hex.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/hex_list.hpp"
#include "input/block.hpp"

namespace vkmr {
namespace {

/// The longest string in a reply is a whole block in hex.
constexpr JsonReader::Limits kBlockJsonLimits{.bytes = 32 * kMiB};
constexpr std::size_t kMostTxids = 1 << 20;

/// From verbosity 2 on, a transaction is an object that may have many megabytes.
Digest read_txid(JsonReader& json) {
  const auto digest = hex_digest(ByteOrder::display);
  if (!json.enter('{')) return digest(json.read());
  std::vector<Digest> txids;
  while (json.next() && txids.size() < 2)
    json.name() == "txid" ? txids.push_back(digest(json.read())) : json.skip();
  if (txids.size() != 1) throw InputError("a transaction must have one field \"txid\"");
  return txids.front();
}

// NOLINTNEXTLINE(misc-no-recursion): enter() limits the depth.
void read_block_fields(JsonReader& json, BlockSummary& block, std::optional<std::uint64_t>& count,
                       std::set<std::string>& seen) {
  while (json.next()) {
    const std::string name = json.name();
    const bool is_wanted = name == "tx" || name == "nTx" || name == "merkleroot";
    if (is_wanted && !seen.insert(name).second)
      throw InputError("the field \"{}\" stands twice", name);
    if (name == "result" && json.enter('{')) {
      read_block_fields(json, block, count, seen);
    } else if (name == "tx" && json.enter('[')) {
      while (json.next()) {
        if (block.txids.size() == kMostTxids)
          throw InputError("too many transactions: the limit is {}", kMostTxids);
        block.txids.push_back(at_place(name, [&] { return read_txid(json); }));
      }
    } else if (name == "error" && json.peek() != 'n') {
      refuse_rpc_error(json.read(), "block");
    } else if (name == "nTx") {
      count = at_place(name, [&] { return json.read().number(); });
    } else if (name == "merkleroot") {
      block.root = at_place(name, [&] { return hex_digest(ByteOrder::display)(json.read()); });
    } else {
      json.skip();
    }
  }
}

/// The `result` of a JSON-RPC reply.
std::string hex_in_reply(std::string_view text) {
  JsonReader json(text, kBlockJsonLimits);
  std::vector<std::string> results;
  for (const bool is_object = json.enter('{'); is_object && json.next() && results.size() < 2;) {
    const std::string name = json.name();
    if (name == "error" && json.peek() != 'n') refuse_rpc_error(json.read(), "block");
    name == "result" && json.peek() == '"' ? void(results.emplace_back(json.read().text()))
                                           : json.skip();
  }
  if (results.size() != 1) throw LayoutError("this is JSON, not a raw block");
  json.finish();
  return std::move(results.front());
}

}  // namespace

std::string block_bytes(std::string text) {
  // A header starts with its version and a hash, which are never all printable.
  const Bytes start = bytes_of(trimmed(text).substr(0, sizeof(BlockHeader)));
  const auto is_text = [](std::uint8_t byte) {
    return is_space(byte) || (byte >= 0x20 && byte < 0x7f);
  };
  if (!std::all_of(start.begin(), start.end(), is_text)) return text;
  if (text_of(start).starts_with('{') || text_of(start).starts_with('[')) text = hex_in_reply(text);
  std::erase_if(text, [](char byte) { return is_space(static_cast<std::uint8_t>(byte)); });
  return std::string(text_of(at_place("not a block", [&] { return from_hex(unquoted(text)); })));
}

BlockSummary read_block_summary(ByteSource& source) {
  JsonReader json([&](MutableBytes into) { return source.read(into); }, kBlockJsonLimits);
  BlockSummary block;
  std::optional<std::uint64_t> count;
  std::set<std::string> seen;
  if (json.enter('{')) read_block_fields(json, block, count, seen);
  if (block.txids.empty()) throw InputError("not the JSON of getblock: it has no list \"tx\"");
  json.finish();
  if (count && count != block.txids.size()) {
    throw InputError("it lists {}, but its nTx is {}", counted(block.txids.size(), "transaction"),
                     *count);
  }
  return block;
}

}  // namespace vkmr
