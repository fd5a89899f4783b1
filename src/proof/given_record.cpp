#include "proof/given_record.hpp"

#include <array>
#include <vector>

#include "input/decode.hpp"
#include "input/rows/row_source.hpp"

namespace vkmr {
namespace {

std::vector<std::uint8_t> decoded_line(std::string_view line, Encoding encoding) {
  if (encoding == Encoding::text) return {line.begin(), line.end()};
  // The caller parses a transaction, so here it is only hex.
  const Spec spec{.encoding = encoding == Encoding::base64 ? encoding : Encoding::hex,
                  .exact = true};
  std::vector<std::uint8_t> bytes(line.size());
  bytes.resize(decode_line(bytes_of(line), spec, bytes.data()).value_or(0));
  return bytes;
}

}  // namespace

KnownLeaf leaf_of_record(Bytes record, const Scheme& scheme) {
  KnownLeaf leaf{.hash = scheme.leaf(record), .has_record = true};
  if (record.size() != 2 * sizeof(Digest)) return leaf;
  const Digest left = digest_from_bytes(record.first(sizeof(Digest)));
  const Digest right = digest_from_bytes(record.last(sizeof(Digest)));
  constexpr std::array<std::uint8_t, 2 * sizeof(Digest)> kZeros{};
  leaf.has_size_of_node = scheme.leaf(kZeros) == scheme.node({}, {});
  leaf.may_be_node = leaf.hash == scheme.node(left, right);
  return leaf;
}

KnownLeaf leaf_of_given(std::string_view text, bool is_line, const Spec& spec) {
  const Scheme& scheme = *spec.scheme;
  if (is_line && !spec.types.empty()) return leaf_of_record(record_of_row(text, spec), scheme);
  if (is_line && holds_leaves(spec.encoding)) return {leaf_in_line(text, spec.encoding)};
  if (is_line && spec.encoding == Encoding::text && scheme.row_encoding == RowEncoding::abi)
    throw with_hint(InputError("records in {} are typed rows", scheme.name), "give --types");

  std::vector<std::uint8_t> bytes = decoded_line(text, is_line ? spec.encoding : Encoding::text);
  // A block's transaction may be given by its txid.
  const bool is_txid = spec.encoding == Encoding::block && bytes.size() == sizeof(Digest);
  if (holds_leaves(spec.encoding) || is_txid)
    return {in_order(digest_from_bytes(bytes), byte_order(spec.encoding))};
  return leaf_of_record(Bytes(bytes).first(finish_decoding(bytes, spec.encoding)), scheme);
}

}  // namespace vkmr
