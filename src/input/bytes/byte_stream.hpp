#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// A source that can show its next bytes in advance, and take back bytes that were read.
class ByteStream : public ByteSource {
 public:
  using PieceHandler = std::function<void(Bytes)>;

  explicit ByteStream(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  std::size_t read(MutableBytes into) override;
  void cancel() override { source_->cancel(); }
  void check_unchanged() const override { source_->check_unchanged(); }

  /// Fills `into` unless the stream ends first.
  std::size_t fill(MutableBytes into);
  /// Puts back the bytes that were read last.
  void unread(Bytes bytes);
  /// Some of the bytes that come next; none only at the end.
  Bytes peek();
  /// Passes over bytes that peek() has shown.
  void skip(std::size_t count) { next_ += count; }

  /// Hands out the bytes before the next separator in pieces, none of them empty, and passes over
  /// it. Returns whether there was one.
  bool read_line(std::uint8_t separator, const PieceHandler& handle);
  /// Hands out up to `count` bytes in pieces.
  void read_count(std::uint64_t count, const PieceHandler& handle);

  /// Passes over up to `count` bytes, and returns how many there were.
  std::uint64_t discard(std::uint64_t count);

  /// The next bytes, as many as `size` unless the stream ends first. They are not passed over.
  std::string_view look_ahead(std::size_t size);

  /// How many bytes were handed out.
  [[nodiscard]] std::uint64_t position() const { return fetched_ - buffered().size(); }
  /// How many bytes the source has given. Safe from any thread.
  [[nodiscard]] std::uint64_t fetched() const { return fetched_; }
  /// How often the source was read.
  [[nodiscard]] std::uint64_t reads() const { return reads_; }
  /// Whether the source has ended, so that only buffered() is left.
  [[nodiscard]] bool source_ended() const { return source_ended_; }
  [[nodiscard]] Bytes buffered() const { return Bytes(buffer_).subspan(next_, end_ - next_); }

 private:
  std::size_t fetch(MutableBytes into);

  std::unique_ptr<ByteSource> source_;
  std::vector<std::uint8_t> buffer_;
  /// These bound the buffered bytes. Resizing the vector for each read would mean clearing it.
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::atomic<std::uint64_t> fetched_ = 0;
  std::uint64_t reads_ = 0;
  bool source_ended_ = false;
};

}  // namespace vkmr
