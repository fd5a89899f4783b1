#include "dataset/read_block.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/block_text.hpp"
#include "input/block.hpp"
#include "input/decode.hpp"
#include "schemes/table.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {
namespace {

std::string read_block_text(ByteStream& stream) {
  std::string text;
  stream.read_count(kMaxBlockTextSize, [&](Bytes piece) { text += text_of(piece); });
  if (!stream.peek().empty())
    throw InputError("too large for a block: the limit is {}", format_size(kMaxBlockTextSize));
  return text;
}

Digest block_root(std::vector<Digest> leaves) {
  CompactRange tree(bitcoin_scheme());
  tree.append_all(0, leaves);
  return tree.root();
}

void check_stated_root(std::string_view where, const Digest& stated, std::vector<Digest> txids) {
  if (block_root(std::move(txids)) != stated) {
    throw MismatchError("its transactions do not have the root in its {}, {}", where,
                        format_digest(stated, ByteOrder::display));
  }
}

/// Checks the witnesses against their commitment (BIP 141). Returns false if the witnesses have
/// been stripped, as they are in the blocks that nodes serve to old clients.
bool check_witnesses(const Block& block) {
  const bool has_witness = std::any_of(block.transactions.begin(), block.transactions.end(),
                                       [](const Transaction& one) { return !one.witness.empty(); });
  const auto commitment = witness_commitment(block.transactions.front());
  const auto nonce = witness_nonce(block.transactions.front());
  if (has_witness && (!commitment || !nonce)) {
    throw MismatchError(
        "it has witnesses, but its coinbase lacks the witness commitment or the value for it");
  }
  if (!commitment) return true;

  std::vector<Digest> wtxids(1);
  for (const Transaction& transaction : std::span(block.transactions).subspan(1)) {
    wtxids.push_back(bitcoin_scheme().leaf(transaction.whole));
  }
  const bool agrees =
      bitcoin_scheme().node(block_root(std::move(wtxids)), nonce.value_or(Digest{})) == *commitment;
  if (has_witness && !agrees) {
    throw MismatchError("its witnesses do not have the witness commitment in its coinbase, {}",
                        format_digest(*commitment));
  }
  return agrees;
}

}  // namespace

BlockRecords read_raw_block(ByteStream& stream) {
  BlockRecords records{block_bytes(read_block_text(stream))};
  const Block block = parse_block(bytes_of(records.bytes));
  const Hasher& hasher = bitcoin_scheme().hasher();
  std::vector<Digest> txids;
  for (const Transaction& transaction : block.transactions) {
    records.sizes.push_back(transaction.whole.size());
    txids.push_back(leaf_of_decoded(transaction.whole, Encoding::tx, &hasher));
  }
  check_stated_root("header", root_in(block.header), std::move(txids));
  records.is_stripped = !check_witnesses(block);
  records.bytes.erase(
      0, records.bytes.size() -
             std::accumulate(records.sizes.begin(), records.sizes.end(), std::size_t{0}));
  return records;
}

BlockRecords read_block_json(ByteStream& stream) {
  const BlockSummary block = read_block_summary(stream);
  if (block.root) check_stated_root("merkleroot", *block.root, block.txids);
  BlockRecords records{.sizes = std::vector(block.txids.size(), sizeof(Digest))};
  for (const Digest& txid : block.txids)
    records.bytes += text_of(in_order(txid, ByteOrder::display));
  return records;
}

}  // namespace vkmr
