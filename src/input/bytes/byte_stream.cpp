#include "input/bytes/byte_stream.hpp"

#include <algorithm>

namespace vkmr {
namespace {

// Most streams exist to finish one short line, so the look ahead starts small.
constexpr std::uint64_t kFirstPeek = 512;
constexpr std::uint64_t kLargestPeek = 128 * kKiB;

}  // namespace

std::size_t ByteStream::fetch(MutableBytes into) {
  // A terminal would give more after its end of file.
  if (source_ended_) return 0;
  const std::size_t count = source_->read(into);
  fetched_ += count;
  ++reads_;
  source_ended_ = count == 0;
  return count;
}

std::size_t ByteStream::read(MutableBytes into) {
  if (buffered().empty()) return fetch(into);
  const std::size_t count = std::min(into.size(), buffered().size());
  std::copy_n(buffered().data(), count, into.data());
  skip(count);
  return count;
}

std::size_t ByteStream::fill(MutableBytes into) {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const std::size_t count = read(into.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void ByteStream::unread(Bytes bytes) {
  buffer_.resize(end_);
  buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(next_));
  buffer_.insert(buffer_.begin(), bytes.begin(), bytes.end());
  next_ = 0;
  end_ = buffer_.size();
}

Bytes ByteStream::peek() {
  if (buffered().empty() && !source_ended_) {
    buffer_.resize(std::clamp(4 * fetched(), kFirstPeek, kLargestPeek));
    next_ = end_ = 0;  // Nothing counts as buffered if the read throws.
    end_ = fetch(buffer_);
  }
  return buffered();
}

bool ByteStream::read_line(std::uint8_t separator, const PieceHandler& handle) {
  for (Bytes ahead = peek(); !ahead.empty(); ahead = peek()) {
    const std::size_t found = text_of(ahead).find(static_cast<char>(separator));
    if (found != 0) handle(ahead.first(std::min(found, ahead.size())));
    if (found != std::string_view::npos) {
      skip(found + 1);
      return true;
    }
    skip(ahead.size());
  }
  return false;
}

std::uint64_t ByteStream::discard(std::uint64_t count) {
  const std::uint64_t start = position();
  skip(static_cast<std::size_t>(std::min<std::uint64_t>(count, buffered().size())));
  if (buffered().empty()) fetched_ += source_->jump(count - (position() - start));
  read_count(count - (position() - start), [](Bytes) {});
  return position() - start;
}

std::string_view ByteStream::look_ahead(std::size_t size) {
  if (source_ended_ || buffered().size() >= size) return text_of(buffered()).substr(0, size);
  // Clearing a vector of that size would take longer than reading a short input.
  const std::unique_ptr<std::uint8_t[]> ahead(new std::uint8_t[size]);
  const std::size_t count = fill({ahead.get(), size});
  unread({ahead.get(), count});
  return text_of(buffered().first(count));
}

void ByteStream::read_count(std::uint64_t count, const PieceHandler& handle) {
  while (count > 0 && !peek().empty()) {
    const Bytes piece = buffered().first(std::min<std::uint64_t>(count, buffered().size()));
    handle(piece);
    skip(piece.size());
    count -= piece.size();
  }
}

}  // namespace vkmr
