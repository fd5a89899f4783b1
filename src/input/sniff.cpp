#include "input/sniff.hpp"

#include <algorithm>
#include <atomic>

#include "base/hex.hpp"
#include "input/block.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/bytes/utf16.hpp"
#include "input/line_error.hpp"
#include "input/plain_lines.hpp"

namespace vkmr {
namespace {

using namespace std::string_view_literals;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

void refuse_archive(std::string_view head, const Spec& spec) {
  const auto compression = compression_of(head);
  if (!compression) return;
  // A pipe from a decompressor would hide a cut archive, so none is advised.
  const bool can_decompress =
      !spec.decompresses && (compression == Compression::gzip || compression == Compression::zstd);
  throw with_hint(InputError("this is {} data, not text", name_of(*compression)),
                  formatted("{}, or `vkmr sum` to hash the archive itself",
                            can_decompress ? "use -d to hash what is inside"
                                           : "unpack it to a file to hash what is inside"));
}

/// The engines find a NUL anywhere. Near the start, a few more bytes can say what to do about it.
void refuse_nul_near_start(std::string_view head) {
  if (!contains(head, "\0"sv)) return;
  if (contains(head, "\0\n\0"sv) && !contains(head, "\0\0\0"sv)) {
    throw with_hint(nul_error(),
                    "if it has UTF-16 without a byte order mark, convert it with iconv; or use "
                    "`vkmr sum` to hash its bytes");
  }
  throw nul_error();
}

/// Whether 0x stands somewhere before exactly 40 hex digits.
bool has_address(std::string_view head) {
  constexpr std::size_t kDigits = 40;
  const std::string text = lower_case(head);
  for (std::size_t at = 0; (at = text.find("0x", at)) != std::string::npos; at += 2) {
    if (hex_prefix_size(head.substr(at + 2, kDigits + 1)) == kDigits) return true;
  }
  return false;
}

constexpr std::size_t kPairSize = 2 * sizeof(Digest);

/// Text is taken for a true leaf: by accident, about one pair of hashes in 2^75 is text.
bool may_be_two_hashes(Bytes record) {
  const auto is_control_byte = [](std::uint8_t byte) { return byte < ' ' && !is_space(byte); };
  return record.size() == kPairSize && (utf8_prefix_size(text_of(record)) < kPairSize ||
                                        std::any_of(record.begin(), record.end(), is_control_byte));
}

}  // namespace

ByteOrderMark ByteOrderMark::of(std::string_view head) {
  if (head.starts_with("\xff\xfe\0\0"sv) || head.starts_with("\0\0\xfe\xff"sv)) {
    throw with_hint(
        InputError("this is UTF-32 text"),
        "pipe it through `iconv -f UTF-32 -t UTF-8`, or use --exact to hash its bytes as they are");
  }
  if (head.starts_with("\xfe\xff")) return {2, std::endian::big};
  if (head.starts_with("\xff\xfe")) return {2, std::endian::little};
  return {head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0};
}

ByteOrderMark read_as_text(ByteInput& input) {
  const ByteOrderMark mark = ByteOrderMark::of(input.stream().look_ahead(kHeadSize));
  input.stream().skip(mark.size);
  if (mark.utf16) {
    input.filter([&](std::unique_ptr<ByteSource> units) {
      return utf16_as_utf8(std::move(units), *mark.utf16);
    });
  }
  return mark;
}

void refuse_other_kinds(std::string_view head, const Spec& spec) {
  if (spec.exact || spec.chunk_size) return;
  const bool is_block = spec.encoding == Encoding::block;
  if (!spec.types.empty() &&
      (compression_of(head) == Compression::zip || head.starts_with("\xd0\xcf\x11\xe0"))) {
    throw with_hint(InputError("this is a workbook (.xlsx, .xls or .ods) or a zip file, not CSV"),
                    "format the amounts as text, and save the sheet as CSV");
  }
  if (!spec.nul_separated && !(is_block && starts_as_block(bytes_of(head))))
    refuse_archive(head, spec);
  if (spec.forgiving() && !is_block && starts_as_block(bytes_of(head))) {
    throw with_hint(nul_error(),
                    "for a Bitcoin block use --input block, or `vkmr sum` to hash its bytes");
  }
  if (spec.encoding == Encoding::hash && head.starts_with('{') && contains(head, "\"merkleroot\""))
    throw with_hint(InputError("this is the JSON of a Bitcoin block"), "use --input txid");
  if (spec.encoding != Encoding::text) return;

  if (spec.forgiving()) refuse_nul_near_start(head);
  // The LF of a CRLF may lie just past the head.
  if (spec.forgiving() && !contains(head, "\n") && head.find('\r') < kHeadSize - 1) {
    throw with_hint(
        InputError("its lines end in CR alone, which does not end a record"),
        "pipe it through `tr '\\r' '\\n'`, or use --exact to keep the CRs in one record");
  }
}

void refuse_addresses_as_text(std::string_view head, const Spec& spec) {
  const bool is_text =
      spec.encoding == Encoding::text && !spec.exact && !spec.chunk_size && spec.types.empty();
  if (is_text && spec.scheme->row_encoding != RowEncoding::none && has_address(head)) {
    throw with_hint(
        InputError("it has addresses, which a contract hashes as bytes and not as text"),
        "use --types, such as --types address; or --exact to hash the text");
  }
}

LeafEvidence leaf_evidence_in(std::string_view head, bool is_cut, const Spec& spec) {
  using enum LeafEvidence;
  const bool hashes_nodes_as_leaves =
      spec.scheme->odd_node.is_ambiguous() || *spec.scheme == bittorrent_scheme();
  if (!hashes_nodes_as_leaves || holds_leaves(spec.encoding) || spec.encoding == Encoding::block)
    return none;

  if (is_cut) {
    const auto separator = static_cast<char>(spec.framing().separator);
    const std::string_view rest = spec.chunk_size ? "" : head.substr(head.rfind(separator) + 1);
    const bool is_too_long = trimmed(rest).size() > std::string_view("0x").size() + 2 * kPairSize;
    if (is_too_long || spec.chunk_size.value_or(kPairSize) != kPairSize) return true_leaves;
    head.remove_suffix(rest.size());
  }

  const ByteInput input(memory_storage(bytes_of(head)));
  const std::atomic<bool> never_cancelled = false;
  PlainLineReader reader(spec, never_cancelled);
  Tally found;
  try {
    while (!input.stream().peek().empty()) {
      const auto record = reader.read(input.stream(), spec.scheme->hasher(), 0, found);
      if (record && !may_be_two_hashes(record->bytes)) return true_leaves;
    }
  } catch (const Error&) {
    // The run itself refuses the line, and knows its number.
  }
  return is_cut || found.records > 0 ? may_be_nodes : none;
}

}  // namespace vkmr
