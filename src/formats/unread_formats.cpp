#include "formats/unread_formats.hpp"

#include "input/block.hpp"
#include "input/wire_reader.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kBump = "a BUMP (BRC-74)";
constexpr std::string_view kTsc = "a TSC proof (BRC-10)";
constexpr std::string_view kAuxPow = "from a merge-mined block (AuxPoW)";

[[noreturn]] void refuse_bitcoin_proof(std::string_view name) {
  throw InputError(
      "this is {}, which vkmr does not read; get the proof from an Electrum server, or make it "
      "from the "
      "block's txids with `vkmr prove`",
      name);
}

[[noreturn]] void refuse_block() {
  throw InputError("this is a whole block, not a proof; `vkmr prove` makes proofs from it");
}

/// Whether `read` accepts the bytes and takes them all.
bool fits(Bytes bytes, bool (*read)(WireReader&)) {
  try {
    WireReader reader(bytes);
    return read(reader) && reader.rest().empty() && bytes.size() > sizeof(Digest);
  } catch (const InputError&) {
    return false;
  }
}

bool read_bump(WireReader& reader) {
  reader.count();  // The block's height.
  for (std::uint64_t levels = reader.number(1); levels > 0; --levels) {
    for (std::uint64_t nodes = reader.count(); nodes > 0; --nodes) {
      reader.count();  // The node's index.
      const std::uint64_t kind = reader.number(1);
      if (kind > 2) return false;
      if (kind != 1) reader.take(sizeof(Digest));
    }
  }
  return true;
}

bool read_tsc(WireReader& reader) {
  const std::uint64_t flags = reader.number(1);
  const bool has_transaction = (flags & 1) != 0;
  const bool has_header = (flags & 6) == 2;
  reader.count();  // The leaf's index.
  reader.take(has_transaction ? reader.count() : sizeof(Digest));
  reader.take(has_header ? sizeof(BlockHeader) : sizeof(Digest));
  for (std::uint64_t nodes = reader.count(); nodes > 0; --nodes) {
    const std::uint64_t kind = reader.number(1);
    if (kind > 1) return false;
    if (kind == 0) reader.take(sizeof(Digest));
  }
  return flags < 6;
}

}  // namespace

void refuse_unread_format(const Json& value) {
  if (value.has("blockHeight") && value.has("path")) refuse_bitcoin_proof(kBump);
  if (value.has("txOrId") && value.has("nodes")) refuse_bitcoin_proof(kTsc);
  if (value.has("auxpow") || value.has("chainmerklebranch")) refuse_bitcoin_proof(kAuxPow);
  if (value.has("merkleroot") && value.has("tx")) refuse_block();
}

void refuse_unread_format(Bytes bytes) {
  if (has_auxpow(bytes)) refuse_bitcoin_proof(kAuxPow);
  if (starts_as_block(bytes)) refuse_block();
  if (fits(bytes, read_bump)) refuse_bitcoin_proof(kBump);
  if (fits(bytes, read_tsc)) refuse_bitcoin_proof(kTsc);
  if (bytes.size() > 4 && text_of(bytes).substr(2, 2) == "\xbe\xef")
    refuse_bitcoin_proof("BEEF, a transaction with its BUMPs (BRC-62)");
}

void refuse_unread_format(std::string_view line) {
  for (const std::string_view key : {"version=", "leaf_index="}) {
    if (line.starts_with(key) && parse_unsigned(trimmed(line.substr(key.size())))) {
      throw InputError(
          "this is a Sigsum proof, which vkmr does not read; check it with sigsum-verify");
    }
  }
}

}  // namespace vkmr
