#include "input/decode.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "input/hash_list.hpp"
#include "input/transaction.hpp"

namespace vkmr {
namespace {

template <class Decoder>
std::optional<std::size_t> decode_with(Bytes line, const Spec& spec, std::uint8_t* out) {
  Decoder decoder;
  const std::size_t size = decoder.feed(line, out);
  decoder.finish();
  if (decoder.blank() && !spec.exact) return std::nullopt;
  return finish_decoding({out, size}, spec.encoding);
}

}  // namespace

std::size_t finish_decoding(MutableBytes decoded, Encoding encoding) {
  if (encoding == Encoding::tx || encoding == Encoding::block) return strip_witness(decoded);
  if (encoding == Encoding::wtx) check_transaction(decoded);
  if (holds_leaves(encoding)) {
    const Digest leaf = in_order(digest_from_bytes(decoded), byte_order(encoding));
    std::memcpy(decoded.data(), leaf.data(), leaf.size());
  }
  return decoded.size();
}

std::optional<std::size_t> decode_line(Bytes line, const Spec& spec, std::uint8_t* out) {
  if (holds_leaves(spec.encoding) && line.size() == kHexBlockDigits &&
      decode_hex_block(line.data(), out)) {
    if (spec.encoding == Encoding::txid) std::reverse(out, out + sizeof(Digest));
    return sizeof(Digest);
  }
  if (holds_leaves(spec.encoding)) line = bytes_of(hash_in_line(text_of(line)));
  return spec.encoding == Encoding::base64 ? decode_with<Base64Decoder>(line, spec, out)
                                           : decode_with<HexDecoder>(line, spec, out);
}

Bytes LineDecoder::feed(Bytes piece) {
  if (spec_.encoding == Encoding::text) {
    has_text_ = has_text_ || !piece.empty();
    return piece;
  }
  if (holds_leaves(spec_.encoding)) return hold_hash_line(piece);
  piece_.resize(piece.size());
  const bool is_base64 = spec_.encoding == Encoding::base64;
  piece_.resize(is_base64 ? base64_.feed(piece, piece_.data()) : hex_.feed(piece, piece_.data()));
  has_text_ = !(is_base64 ? base64_.blank() : hex_.blank());
  if (!holds_transactions(spec_.encoding)) return piece_;
  check_transaction_size(whole_.size() + piece_.size());
  whole_.insert(whole_.end(), piece_.begin(), piece_.end());
  return {};
}

Bytes LineDecoder::hold_hash_line(Bytes piece) {
  // White space may go on for ever on either side. One byte too many is enough for a refusal.
  for (const std::uint8_t byte : piece) {
    if (is_space(byte) && (whole_.empty() || whole_.size() >= kLongestHashLine)) continue;
    whole_.push_back(byte);
    if (whole_.size() > kLongestHashLine) hash_in_line(text_of(whole_));
  }
  return {};
}

std::optional<Bytes> LineDecoder::finish() {
  if (holds_leaves(spec_.encoding)) {
    const auto size = decode_line(whole_, spec_, whole_.data());
    return size ? std::optional(Bytes(whole_).first(*size)) : std::nullopt;
  }
  hex_.finish();
  base64_.finish();
  if (!has_text_ && !spec_.exact) return std::nullopt;
  whole_.resize(finish_decoding(whole_, spec_.encoding));
  return whole_;
}

Digest leaf_of_decoded(Bytes decoded, Encoding encoding, const Hasher* hasher) {
  const bool is_txid = encoding == Encoding::block && decoded.size() == sizeof(Digest);
  if (holds_leaves(encoding) || is_txid)
    return in_order(digest_from_bytes(decoded), byte_order(encoding));
  std::vector<std::uint8_t> transaction;
  if (holds_transactions(encoding)) {
    check_transaction_size(decoded.size());
    transaction.assign(decoded.begin(), decoded.end());
    decoded = Bytes(transaction).first(finish_decoding(transaction, encoding));
  }
  return hasher != nullptr ? hasher->leaf(decoded) : Digest{};
}

Digest leaf_in_line(std::string_view text, Encoding encoding) {
  std::vector<std::uint8_t> line(text.begin(), text.end());
  line.resize(decode_line(line, {.encoding = encoding, .exact = true}, line.data()).value());
  return digest_from_bytes(line);
}

}  // namespace vkmr
