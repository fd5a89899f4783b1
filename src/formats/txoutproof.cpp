#include "formats/txoutproof.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "schemes/table.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kRootOffset = 36;

Digest root_in(Bytes header) {
  return digest_from_bytes(header.subspan(kRootOffset, sizeof(Digest)));
}

/// A CompactSize below 0xfd is one byte. A larger one is a marker and 2, 4 or 8 bytes.
constexpr std::uint8_t kFirstMarker = 0xfd;

void append_number(std::uint64_t number, unsigned width, std::vector<std::uint8_t>& out) {
  for (unsigned i = 0; i < width; ++i) out.push_back(static_cast<std::uint8_t>(number >> 8 * i));
}

/// For a count below 2^32.
void append_count(std::size_t count, std::vector<std::uint8_t>& out) {
  if (count < kFirstMarker) return append_number(count, 1, out);
  const bool wide = count > std::numeric_limits<std::uint16_t>::max();
  out.push_back(wide ? kFirstMarker + 1 : kFirstMarker);
  append_number(count, wide ? 4 : 2, out);
}

class WireReader {
 public:
  explicit WireReader(Bytes bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  Bytes take(std::uint64_t count, std::size_t item_size = 1) {
    if (count > rest_.size() / item_size) throw InputError("it ends early");
    const Bytes taken = rest_.first(static_cast<std::size_t>(count) * item_size);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  std::uint64_t number(unsigned width) {
    const Bytes bytes = take(width);
    std::uint64_t value = 0;
    for (unsigned i = 0; i < width; ++i) value |= std::uint64_t{bytes[i]} << 8 * i;
    return value;
  }

  std::uint64_t count() {
    const std::uint64_t marker = number(1);
    if (marker < kFirstMarker) return marker;
    const unsigned width = 2U << (marker - kFirstMarker);
    const std::uint64_t value = number(width);
    if (value < kFirstMarker || (width > 2 && value >> 4 * width == 0)) {
      throw InputError("a count is not in its shortest form");
    }
    return value;
  }

 private:
  Bytes rest_;
};

PartialTree read_tree(Bytes bytes) {
  WireReader reader(bytes);
  PartialTree tree{.scheme = &bitcoin_scheme()};
  tree.root = root_in(reader.take(sizeof(BlockHeader)));
  tree.size = reader.number(4);
  const Bytes hashes = reader.take(reader.count(), sizeof(Digest));
  for (std::size_t at = 0; at < hashes.size(); at += sizeof(Digest)) {
    tree.hashes.push_back(digest_from_bytes(hashes.subspan(at, sizeof(Digest))));
  }
  for (const unsigned byte : reader.take(reader.count())) {
    for (unsigned bit = 0; bit < 8; ++bit) tree.flags.push_back((byte >> bit) % 2 == 1);
  }
  if (reader.left() > 0) throw InputError("{} after its end", counted(reader.left(), "byte"));
  return tree;
}

void check_fits(std::size_t digits) {
  if (digits >= kMaxProofSize) {
    throw InputError("too many records for one txoutproof: the limit is {}",
                     format_size(kMaxProofSize));
  }
}

}  // namespace

BlockHeader parse_block_header(std::string_view hex) {
  const std::vector<std::uint8_t> bytes = from_hex(hex);
  BlockHeader header{};
  if (bytes.size() != header.size()) {
    throw InputError("a block header has 80 bytes (160 hex digits), not {}", bytes.size());
  }
  std::copy(bytes.begin(), bytes.end(), header.begin());
  return header;
}

void TxOutProofWriter::write(const InclusionProof& proof, std::string& /*out*/) {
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

void TxOutProofWriter::finish(std::string& out) {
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
  out += to_hex(bytes);
  out += '\n';
}

Claim parse_txoutproof(std::string_view hex) {
  return {at_place("not a txoutproof", [&] { return read_tree(from_hex(hex)); }),
          ByteOrder::display};
}

}  // namespace vkmr
