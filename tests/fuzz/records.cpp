// The parsers of records, each against a plain definition or another implementation.

#include <iconv.h>

#include <algorithm>

#include "archive/decompress.hpp"
#include "base/base64.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "engines/samples.hpp"
#include "formats/block_text.hpp"
#include "fuzz/target.hpp"
#include "input/block.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/bytes/utf16.hpp"
#include "input/decode.hpp"
#include "input/hash_list.hpp"
#include "input/header.hpp"
#include "input/lines.hpp"
#include "input/sniff.hpp"
#include "input/transaction.hpp"
#include "support/pieces.hpp"

namespace vkmr::fuzz {
namespace {

using Buffer = std::vector<std::uint8_t>;

/// In place, as batches are, and in pieces, as long lines are.
template <class Decoder>
std::optional<Buffer> decode_in_pieces(std::string_view text) {
  return unless_refused([&] {
    Decoder decoder;
    Buffer all;
    in_pieces(text, [&](std::string_view piece) {
      Buffer bytes(piece.begin(), piece.end());
      bytes.resize(decoder.feed(bytes, bytes.data()));
      all.insert(all.end(), bytes.begin(), bytes.end());
    });
    decoder.finish();
    return all;
  });
}

void fuzz_hex(std::string_view text) {
  const auto decoded = unless_refused([&] { return from_hex(text); });
  require(decoded == decode_in_pieces<HexDecoder>(text), "pieces decode differently");
  std::string digits = lower_case(trimmed(text));
  if (digits.starts_with("0x")) digits.erase(0, 2);
  const bool is_valid =
      digits.size() % 2 == 0 && digits.find_first_not_of("0123456789abcdef") == std::string::npos;
  require(decoded ? to_hex(*decoded) == digits : !is_valid, "wrong value or verdict");
}

void fuzz_base64(std::string_view text) {
  const auto decoded = unless_refused([&] { return from_base64(text); });
  require(decoded == decode_in_pieces<Base64Decoder>(text), "pieces decode differently");
  require(text_of(from_base64(to_base64(bytes_of(text)))) == text, "no round trip");
  if (!decoded) return;
  const std::string padded = to_base64(*decoded);
  require(trimmed(text) == padded || trimmed(text) == padded.substr(0, padded.find('=')),
          "accepted what no encoder writes");
}

std::optional<std::string> by_iconv(std::string units, const char* encoding) {
  std::string text(2 * units.size(), '\0');
  char* from = units.data();
  char* to = text.data();
  std::size_t unread = units.size();
  std::size_t room = text.size();
  iconv_t converter = ::iconv_open("UTF-8", encoding);
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  return unread == 0 ? std::optional(text.substr(0, text.size() - room)) : std::nullopt;
}

void fuzz_utf16(std::string_view input) {
  const std::string units(input);
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const auto text = unless_refused([&] {
      ByteStream stream(utf16_as_utf8(test::dripping_source(bytes_of(units), 7), order));
      Buffer all(2 * units.size() + 1);
      return std::string(text_of(Bytes(all).first(stream.fill(all))));
    });
    require(text == by_iconv(units, order == std::endian::big ? "UTF-16BE" : "UTF-16LE"),
            "iconv disagrees");
  }
}

void fuzz_transaction(std::string_view wire) {
  const auto strip = [](Buffer bytes) {
    bytes.resize(strip_witness(bytes));
    return bytes;
  };
  const auto stripped = unless_refused([&] { return strip({wire.begin(), wire.end()}); });
  const auto checked = unless_refused([&] { return check_transaction(bytes_of(wire)), true; });
  require(stripped.has_value() == checked.has_value(), "tx and wtx disagree");
  if (!stripped) return;
  const bool had_witness = wire[4] == '\0';
  require(had_witness ? stripped->size() < wire.size() : text_of(*stripped) == wire,
          "the wrong bytes were stripped");
  require(strip(*stripped) == *stripped, "a witness is left");
}

void fuzz_hashes(std::string_view text) {
  const Spec format{.encoding = Encoding::txid};
  const auto whole = unless_refused([&] {
    Buffer line(text.begin(), text.end());
    line.resize(decode_line(line, format, line.data()).value_or(0));
    return line;
  });
  const auto streamed = unless_refused([&] {
    LineDecoder decoder(format);
    in_pieces(text, [&](std::string_view piece) { decoder.feed(bytes_of(piece)); });
    const Bytes leaf = decoder.finish().value_or(Bytes{});
    return Buffer(leaf.begin(), leaf.end());
  });
  require(whole == streamed, "pieces decode differently");

  const auto lines_of_array = [&](bool is_whole) {
    return unless_refused([&] {
      ByteStream stream(lines_of_hash_array(std::make_unique<test::Pieces>(
          std::string(text), is_whole ? SIZE_MAX : 1 + text.size() % 71)));
      std::string lines;
      stream.read_count(UINT64_MAX, [&](Bytes piece) { lines += text_of(piece); });
      return lines;
    });
  };
  require(lines_of_array(true) == lines_of_array(false), "pieces of an array decode differently");
}

void fuzz_block(std::string_view text) {
  test::Pieces json(std::string(text), SIZE_MAX);
  unless_refused([&] { return read_block_summary(json); });
  const std::string_view head = text.substr(0, kHeadSize);
  for (const Spec& format : {Spec{}, {.nul_separated = true}}) {
    unless_refused([&] { return refuse_other_kinds(head, format), true; });
    leaf_evidence_in(head, false, format);
    lines_like_header(head, format);
  }
  unless_refused([&] {
    const std::string bytes = block_bytes(std::string(text));
    const Block block = parse_block(bytes_of(bytes));
    require(text_of(block.transactions.back().whole).end() == std::string_view(bytes).end(),
            "bytes are left");
    return witness_commitment(block.transactions.front()) ==
           witness_nonce(block.transactions.front());
  });
}

Texts hash_seeds() {
  const std::string hash = to_hex(bytes_of(test::random_record(32, 1)));
  return {hash + "  name", "SHA256 (name) = " + hash, formatted("\"0x{}\",", hash),
          formatted("[\"{0}\", \"{0}\"]", hash)};
}

Texts block_seeds() {
  const std::string block = std::string(80, '\1') + "\2" + test::transaction(1, true).wire +
                            test::transaction(2, false).wire;
  return {block, to_hex(bytes_of(block)),
          formatted(R"({{"nTx":1,"x":[{{}}],"tx":[{{"txid":"{:064}"}}]}})", 1),
          hash_seeds().back()};
}

void check_framing(std::string_view text, const Framing& framing) {
  // Neither separators nor NULs in the margins may count.
  const auto separator = static_cast<char>(framing.separator);
  std::string margin(kRecordMargin, separator);
  margin[1] = '\0';
  const std::string buffer = formatted("{}{}{}{}", margin, text, separator, margin);
  const Extent lines{kRecordMargin, static_cast<std::uint32_t>(buffer.size() - kRecordMargin)};
  std::vector<Extent> room;
  Tally tally;
  const auto records = unless_refused(
      [&] { return split_lines(bytes_of(buffer).data(), lines, framing, room, tally); });
  require(!records == (framing.refuses_nul && text.find('\0') != std::string_view::npos),
          "a NUL was missed, or imagined");
  if (!records) return;
  Texts found;
  for (const Extent record : *records) found.push_back(buffer.substr(record.begin, record.size()));

  Texts expected;
  Tally expected_tally;
  for (std::size_t begin = lines.begin; begin < lines.end; ++expected_tally.lines) {
    std::string line = buffer.substr(begin, buffer.find(separator, begin) - begin);
    begin += line.size() + 1;
    if (framing.drops_cr && line.ends_with('\r')) {
      line.pop_back();
      ++expected_tally.dropped_crs;
    }
    if (framing.keeps_empty || !line.empty()) expected.push_back(line);
  }
  expected_tally.records = expected.size();
  require(found == expected && tally == expected_tally, "other records were found");
}

void fuzz_framing(std::string_view text) {
  for (const Spec& format : {Spec{}, {.exact = true}, {.nul_separated = true}}) {
    check_framing(text, format.framing());
  }
}

template <std::string (*encode)(Bytes)>
Texts encoded_seeds() {
  Texts seeds;
  for (const std::size_t size : {1U, 2U, 32U, 99U}) {
    seeds.push_back(formatted(" {}\r", encode(bytes_of(test::random_record(size, size)))));
  }
  return seeds;
}

}  // namespace

std::vector<Target> record_targets() {
  return {
      {"framing", fuzz_framing,
       [] {
         return Texts{test::lines_of(test::random_records(9, 99), "\r\n\n"),
                      test::lines_of(test::random_records(4, 3000))};
       }},
      {"hex", fuzz_hex, encoded_seeds<to_hex>},
      {"base64", fuzz_base64, encoded_seeds<to_base64>},
      {"utf16", fuzz_utf16,
       [] {
         return Texts{{"a\0\n\0\xe9\0\xac\x20\x3d\xd8\0\xde", 12}};
       }},
      {"hashes", fuzz_hashes, hash_seeds},
      {"block", fuzz_block, block_seeds},
      {"transaction", fuzz_transaction,
       [] {
         return Texts{test::transaction(1, true).wire, test::transaction(2, false).wire,
                      test::transaction(3, true, 300).wire};
       }},
  };
}

}  // namespace vkmr::fuzz
