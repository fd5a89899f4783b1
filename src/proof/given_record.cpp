#include "proof/given_record.hpp"

#include <array>
#include <vector>

#include "base/bytes.hpp"
#include "input/decode.hpp"
#include "input/rows/row_source.hpp"

namespace vkmr {

std::vector<std::uint8_t> decoded_line(std::string_view line, Encoding encoding) {
  if (encoding == Encoding::text) return {line.begin(), line.end()};
  // The caller parses a transaction, so here it is only hex.
  const Spec spec{.encoding = encoding == Encoding::base64 ? encoding : Encoding::hex,
                  .exact = true};
  std::vector<std::uint8_t> bytes(line.size());
  bytes.resize(decode_line(bytes_of(line), spec, bytes.data()).value_or(0));
  return bytes;
}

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

void throw_near_record(const Error& error, RecordEnd difference) {
  constexpr std::array<std::string_view, 4> kWordings{
      "without the CR at its end", "without the line end at its end", "with a CR at its end",
      "with an LF at its end"};
  const std::string_view wording = kWordings[static_cast<std::size_t>(difference)];
  throw with_hint(
      Error(error.kind(), formatted("{}; but the tree has the record {}", error.what(), wording)),
      difference == RecordEnd::missing_lf ? "a shell strips that, so use --record-file" : "");
}

std::vector<NearRecord> near_records(std::string_view record) {
  if (record.size() > kMiB) return {};
  const auto without = [&](std::size_t count) {
    return std::string(record.substr(0, record.size() - count));
  };
  std::vector<NearRecord> nearby{{RecordEnd::missing_cr, without(0) + '\r'},
                                 {RecordEnd::missing_lf, without(0) + '\n'}};
  if (record.ends_with('\r')) nearby.push_back({RecordEnd::extra_cr, without(1)});
  if (record.ends_with('\n')) nearby.push_back({RecordEnd::extra_line_end, without(1)});
  if (record.ends_with("\r\n")) nearby.push_back({RecordEnd::extra_line_end, without(2)});
  return nearby;
}

}  // namespace vkmr
