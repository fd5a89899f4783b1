#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "input/bytes/byte_stream.hpp"

namespace vkmr {

/// The bytes of one file, pipe or block of memory.
class ByteInput {
 public:
  explicit ByteInput(os::File file);
  explicit ByteInput(std::unique_ptr<ByteSource> source);
  explicit ByteInput(std::shared_ptr<const Storage> storage);

  [[nodiscard]] ByteStream& stream() const { return *stream_; }
  /// If not null, the stream's remaining bytes also lie in here, from its position() on.
  [[nodiscard]] const Storage* storage() const { return is_filtered_ ? nullptr : storage_.get(); }

  /// Sends all further bytes through another source, which reads them in order.
  void filter(const SourceFilter& wrap);
  [[nodiscard]] bool is_filtered() const { return is_filtered_; }
  /// Returns a second input with the remaining bytes, for another thread. With a pipe, neither
  /// input can get far ahead of the other. This object must outlive the result.
  ByteInput twin();

  /// Runs `read`, and throws if the file has changed since it was opened. That error replaces any
  /// other, such as a bad line, which the change may have caused.
  void read_unchanged(const std::function<void()>& read) const;

  // These count the bytes before any filter. Any thread may call them.
  [[nodiscard]] std::uint64_t streamed_bytes() const { return unfiltered_->fetched(); }
  [[nodiscard]] std::optional<std::uint64_t> size() const {
    return storage_ ? std::optional(storage_->size()) : std::nullopt;
  }

 private:
  void open(std::unique_ptr<ByteSource> source);

  std::shared_ptr<const Storage> storage_;
  std::unique_ptr<ByteStream> stream_;
  const ByteStream* unfiltered_ = nullptr;
  bool is_filtered_ = false;
};

}  // namespace vkmr
