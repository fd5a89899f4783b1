#include "input/rows/row_encoder.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

std::size_t append_bytes(Bytes bytes, std::vector<std::uint8_t>& out) {
  out.insert(out.end(), bytes.begin(), bytes.end());
  return bytes.size();
}

AbiWord word_of_count(std::size_t count) {
  AbiWord word{};
  for (auto byte = word.rbegin(); count > 0; count >>= 8)
    *byte++ = static_cast<std::uint8_t>(count);
  return word;
}

std::vector<std::uint8_t> parse_prefixed_bytes(std::string_view text) {
  if (!text.starts_with("0x") || hex_prefix_size(text.substr(2)) != text.size() - 2 ||
      text.size() % 2 != 0) {
    throw InputError("'{}' is not 0x and pairs of hex digits", excerpt(text));
  }
  return text.size() > 2 ? from_hex(text) : std::vector<std::uint8_t>();
}

}  // namespace

RowEncoder::RowEncoder(RowTypes types, RowEncoding encoding)
    : types_(std::move(types)), encoding_(encoding), words_(types_.columns().size()) {
  if (encoding == RowEncoding::none) throw InputError("this scheme has no typed rows");
  for (const ColumnType& type : types_.columns())
    head_size_ += type.length.value_or(1) * sizeof(AbiWord);
}

Row RowEncoder::encode(const Cells& cells, std::uint64_t line, AddressChecksums* checksums) {
  const std::vector<ColumnType>& columns = types_.columns();
  if (cells.size() != columns.size()) {
    throw CellError(std::min(cells.size(), columns.size()),
                    formatted("the row has {}, and should have {}: {}",
                              counted(cells.size(), "column"), columns.size(), types_.text()));
  }
  line_ = line;
  checksums_ = checksums;
  record_.clear();
  tails_.clear();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    try {
      if (encoding_ == RowEncoding::packed || !columns[i].is_dynamic()) {
        append_content(i, cells[i], record_);
        continue;
      }
      const std::size_t tail = tails_.size();
      append_bytes(word_of_count(head_size_ + tail), record_);
      tails_.resize(tail + sizeof(AbiWord));
      const AbiWord length = word_of_count(append_content(i, cells[i], tails_));
      std::copy(length.begin(), length.end(), &tails_[tail]);
      tails_.resize(round_up(tails_.size(), sizeof(AbiWord)));
    } catch (const InputError& error) {
      throw with_hint(CellError(i, error.what()), error.hint());
    }
  }
  append_bytes(tails_, record_);
  return {line, cells, words_, record_};
}

std::size_t RowEncoder::append_content(std::size_t column, std::string_view cell,
                                       std::vector<std::uint8_t>& out) {
  const ColumnType& type = types_.columns()[column];
  if (type.kind == ColumnType::Kind::string) {
    if (utf8_prefix_size(cell) < cell.size())
      throw InputError("'{}' is not UTF-8; save the file as that", excerpt(cell));
    return append_bytes(bytes_of(cell), out);
  }
  cell = trimmed(cell);
  if (cell.empty()) throw InputError("the {} is blank", type.name);
  if (type.kind == ColumnType::Kind::bytes) return append_bytes(parse_prefixed_bytes(cell), out);
  if (type.is_array) {
    const std::vector<std::string> elements = elements_of(cell);
    if (elements.size() != type.length.value_or(elements.size()))
      throw InputError("the {} has {}", type.name, counted(elements.size(), "element"));
    // Even the packed encoding pads the elements of an array to whole words.
    for (const std::string_view element : elements) append_bytes(word_of(column, element), out);
    return elements.size();
  }
  const Bytes word = words_[column] = word_of(column, cell);
  if (encoding_ == RowEncoding::abi) return append_bytes(word, out);
  return append_bytes(
      type.kind == ColumnType::Kind::fixed_bytes ? word.first(type.size) : word.last(type.size),
      out);
}

AbiWord RowEncoder::word_of(std::size_t column, std::string_view text) {
  const ColumnType& type = types_.columns()[column];
  AbiWord word{};
  if (type.kind == ColumnType::Kind::address) {
    word = parse_address(text);
    if (checksums_ != nullptr) checksums_->add(text, line_, column);
  } else if (type.kind == ColumnType::Kind::boolean) {
    const std::string value = lower_case(text);
    word.back() = value == "true" || value == "1" ? 1 : 0;
    if (word.back() == 0 && value != "false" && value != "0")
      throw InputError("'{}' is not true or false", excerpt(text));
  } else if (type.kind == ColumnType::Kind::fixed_bytes) {
    const std::vector<std::uint8_t> bytes = parse_prefixed_bytes(text);
    if (bytes.size() != type.size)
      throw InputError("it has {}, not {}", counted(bytes.size(), "byte"), type.size);
    std::copy(bytes.begin(), bytes.end(), word.begin());
  } else {
    const bool is_signed = type.kind == ColumnType::Kind::signed_integer;
    const WideInteger number = WideInteger::parse(text);
    if (!is_signed && text.starts_with('-')) throw InputError("'{}' is negative", excerpt(text));
    if (!number.fits(type.size, is_signed))
      throw InputError("'{}' does not fit {}int{}", excerpt(text), is_signed ? "" : "u",
                       8 * type.size);
    word = number.word();
  }
  return word;
}

}  // namespace vkmr
