#include "input/block.hpp"

#include <algorithm>

#include "input/transaction.hpp"

namespace vkmr {

BlockHeader block_header_from(Bytes bytes) {
  BlockHeader header{};
  if (bytes.size() != header.size()) {
    throw InputError("a block header has 80 bytes (160 hex digits), not {}", bytes.size());
  }
  std::copy(bytes.begin(), bytes.end(), header.begin());
  return header;
}

Digest root_in(const BlockHeader& header) {
  constexpr std::size_t kRootOffset = 36;
  return digest_from_bytes(Bytes(header).subspan(kRootOffset, sizeof(Digest)));
}

bool starts_as_block(Bytes bytes) {
  constexpr std::size_t kLongestCount = 9;
  if (bytes.size() < sizeof(BlockHeader) + kLongestCount) return false;
  const Bytes count = bytes.subspan(sizeof(BlockHeader));
  const bool is_long = count[0] >= WireReader::kFirstMarker;
  return starts_with_coinbase(
      count.subspan(is_long ? 1 + (2U << (count[0] - WireReader::kFirstMarker)) : 1));
}

bool has_auxpow(Bytes bytes) {
  // Bit 8 of the block's version announces AuxPoW.
  return bytes.size() > sizeof(BlockHeader) && bytes[1] % 2 == 1 &&
         starts_with_coinbase(bytes.subspan(sizeof(BlockHeader)));
}

Block parse_block(Bytes bytes) {
  constexpr std::size_t kMagicAndSize = 8;
  if (starts_as_block(bytes.subspan(std::min(kMagicAndSize, bytes.size())))) {
    throw InputError(
        "this is a node's blk file, which has 8 bytes before each of its blocks; "
        "`bitcoin-cli getblock HASH 0` gives one block");
  }
  if (has_auxpow(bytes))
    throw LayoutError("not a Bitcoin block: it has the AuxPoW of merged mining");

  WireReader reader(bytes);
  Block block{};
  const std::uint64_t count = at_place("not a block", [&] {
    reader.enter("header");
    block.header = block_header_from(reader.take(sizeof(BlockHeader)));
    reader.enter("transactions");
    const std::uint64_t stated = reader.count();
    if (stated == 0) throw InputError("it has no transactions");
    return stated;
  });
  while (block.transactions.size() < count) {
    at_place(formatted("transaction {} of {}", block.transactions.size() + 1, count), [&] {
      block.transactions.push_back(first_transaction(reader.rest()));
      check_transaction_size(reader.take(block.transactions.back().whole.size()).size());
    });
  }
  if (!reader.rest().empty()) {
    throw LayoutError(formatted("not one Bitcoin block: {} after its transactions",
                                counted(reader.rest().size(), "byte")));
  }
  return block;
}

std::optional<Digest> witness_commitment(const Transaction& coinbase) {
  constexpr std::string_view kMark = "\x6a\x24\xaa\x21\xa9\xed";
  std::optional<Digest> last;
  WireReader outputs(coinbase.outputs);
  for (std::uint64_t left = outputs.count(); left > 0; --left) {
    outputs.take(kAmountSize);
    const Bytes script = outputs.string();
    if (script.size() >= kMark.size() + sizeof(Digest) && text_of(script).starts_with(kMark)) {
      last = digest_from_bytes(script.subspan(kMark.size(), sizeof(Digest)));
    }
  }
  return last;
}

std::optional<Digest> witness_nonce(const Transaction& coinbase) {
  const Bytes witness = coinbase.witness;
  if (witness.size() != 2 + sizeof(Digest) || witness[0] != 1 || witness[1] != sizeof(Digest))
    return std::nullopt;
  return digest_from_bytes(witness.last(sizeof(Digest)));
}

}  // namespace vkmr
