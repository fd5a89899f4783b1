// What Bitcoin Core's gettxoutproof prints: a merkleblock message of BIP 37, in hex.

#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "formats/proof_formats.hpp"
#include "input/transaction.hpp"

namespace vkmr {
namespace {

void append_number(std::uint64_t number, unsigned width, std::vector<std::uint8_t>& out) {
  for (unsigned i = 0; i < width; ++i) out.push_back(static_cast<std::uint8_t>(number >> 8 * i));
}

/// Appends Bitcoin's CompactSize form of a count below 2^32.
void append_count(std::size_t count, std::vector<std::uint8_t>& out) {
  constexpr std::uint8_t kFirstMarker = WireReader::kFirstMarker;
  if (count < kFirstMarker) return append_number(count, 1, out);
  const bool wide = count > std::numeric_limits<std::uint16_t>::max();
  out.push_back(wide ? kFirstMarker + 1 : kFirstMarker);
  append_number(count, wide ? 4 : 2, out);
}

Claim read_merkle_block(Bytes bytes) {
  WireReader reader(bytes);
  PartialTree tree{.scheme = &bitcoin_scheme()};
  reader.enter("header");
  const BlockHeader header = block_header_from(reader.take(sizeof(BlockHeader)));
  tree.root = root_in(header);
  reader.enter("hashes");
  tree.size = reader.number(4);
  const Bytes hashes = reader.take(reader.count(), sizeof(Digest));
  for (std::size_t at = 0; at < hashes.size(); at += sizeof(Digest)) {
    tree.hashes.push_back(digest_from_bytes(hashes.subspan(at, sizeof(Digest))));
  }
  reader.enter("flags");
  for (const unsigned byte : reader.string()) {
    for (unsigned bit = 0; bit < 8; ++bit) tree.flags.push_back((byte >> bit) % 2 == 1);
  }
  reader.finish();
  return {.proof = std::move(tree), .order = ByteOrder::display, .header = header};
}

void check_fits(std::size_t digits) {
  if (digits >= kMaxProofSize) {
    throw InputError("too many records for one txoutproof: the limit is {}",
                     format_size(kMaxProofSize));
  }
}

/// Joins all the proofs into one line.
class TxOutProof final : public ProofWriter {
 public:
  explicit TxOutProof(const ProofContext& context) : header_(context.block_header.value()) {}

  bool begin(const CompactRange& tree) override {
    if (tree.mutated())
      throw InputError("a txoutproof cannot describe a tree in which two siblings are equal");
    return true;
  }

  void write(const InclusionProof& proof, std::string& /*out*/) override {
    if (const Digest stated = root_in(header_); stated != proof.root) {
      throw MismatchError("the block header has root {}, but the records give {}",
                          format_digest(stated, ByteOrder::display),
                          format_digest(proof.root, ByteOrder::display));
    }
    if (proof.size > std::numeric_limits<std::uint32_t>::max()) {
      throw InputError("a txoutproof is for fewer than 2^32 records, not {}", proof.size);
    }
    builder_.add(proof);
    check_fits(2 * sizeof(Digest) * builder_.hash_count());
  }

  void finish(BlockPrinter& out) override {
    const PartialTree tree = std::move(builder_).finish();
    std::vector<std::uint8_t> bytes(header_.begin(), header_.end());
    append_number(tree.size, 4, bytes);
    append_count(tree.hashes.size(), bytes);
    for (const Digest& hash : tree.hashes) bytes.insert(bytes.end(), hash.begin(), hash.end());
    append_count(divide_up<std::size_t>(tree.flags.size(), 8), bytes);
    for (std::size_t i = 0; i < tree.flags.size(); ++i) {
      if (i % 8 == 0) bytes.push_back(0);
      if (tree.flags[i]) bytes.back() |= static_cast<std::uint8_t>(1U << i % 8);
    }
    check_fits(2 * bytes.size());
    out.add(to_hex(bytes) + '\n');
  }

 private:
  BlockHeader header_;
  PartialTreeBuilder builder_;
};

bool is_txoutproof(const Json& value) {
  // Words, such as "error", start with a few hex digits at most.
  return value.type() == Json::Type::string &&
         (hex_prefix_size(value.string()) >= 8 || value.string().starts_with("0x"));
}

Claim parse_txoutproof(std::string_view hex) {
  const std::vector<std::uint8_t> bytes =
      at_place("not a txoutproof", [&] { return from_hex(hex); });
  try {
    return read_merkle_block(bytes);
  } catch (const InputError& error) {
    if (!has_auxpow(bytes) && starts_as_block(bytes)) throw InputError("{}", kBlockIsNoProof);
    throw InputError("not a txoutproof: {}; {}", error.what(), kUnreadBitcoinProofs);
  }
}

}  // namespace

const ProofFormat& txoutproof_format() {
  static const ProofFormat format{
      .name = "txoutproof",
      .scheme = &bitcoin_scheme(),
      .needs_block_header = true,
      .needs_distinct_siblings = true,
      .lists_records_once = true,
      .detect = is_txoutproof,
      .read = [](const Json& value,
                 const ClaimSink& sink) { sink(parse_txoutproof(value.string())); },
      .writer = new_writer<TxOutProof>,
  };
  return format;
}

}  // namespace vkmr
