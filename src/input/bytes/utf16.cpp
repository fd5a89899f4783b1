#include "input/bytes/utf16.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/error.hpp"

namespace vkmr {
namespace {

class Utf16Source final : public PieceSource {
 public:
  Utf16Source(std::unique_ptr<ByteSource> units, std::endian order)
      : units_(std::move(units)), decoder_(order) {}

  void cancel() override { units_->cancel(); }

 private:
  Bytes next_piece() override {
    text_.clear();
    while (const std::size_t size = units_->read(raw_)) {
      decoder_.feed(Bytes(raw_).first(size), text_);
      if (!text_.empty()) return text_;
    }
    decoder_.finish();
    return {};
  }

  std::unique_ptr<ByteSource> units_;
  Utf16Decoder decoder_;
  std::vector<std::uint8_t> raw_ = std::vector<std::uint8_t>(64 * kKiB);
  std::vector<std::uint8_t> text_;
};

}  // namespace

void Utf16Decoder::feed(Bytes piece, std::vector<std::uint8_t>& out) {
  for (const std::uint8_t byte : piece) {
    if (const auto first = std::exchange(first_byte_, byte)) {
      units_ += static_cast<char16_t>(order_ == std::endian::big ? *first << 8 | byte
                                                                 : byte << 8 | *first);
      first_byte_.reset();
    }
  }
  const bool ends_within_pair = !units_.empty() && (units_.back() & 0xfc00) == 0xd800;
  const auto whole = units_.end() - (ends_within_pair ? 1 : 0);
  const std::ptrdiff_t start = std::ssize(out);
  const auto line_reached = [&] {
    return line_ + static_cast<std::uint64_t>(std::count(out.begin() + start, out.end(), '\n'));
  };
  try {
    utf8::utf16to8(units_.begin(), whole, std::back_inserter(out));
  } catch (const utf8::invalid_utf16&) {
    throw InputError("line {}: a UTF-16 surrogate has no partner", line_reached());
  }
  line_ = line_reached();
  units_.erase(units_.begin(), whole);
}

void Utf16Decoder::finish() const {
  if (first_byte_ || !units_.empty())
    throw InputError("line {}: the UTF-16 text ends in the middle of a character", line_);
}

std::unique_ptr<ByteSource> utf16_as_utf8(std::unique_ptr<ByteSource> units, std::endian order) {
  return std::make_unique<Utf16Source>(std::move(units), order);
}

}  // namespace vkmr
