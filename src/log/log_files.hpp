#pragma once

#include "base/error.hpp"
#include "formats/checkpoint.hpp"
#include "hash/hasher.hpp"
#include "net/http_client.hpp"

namespace vkmr {

/// The bytes of one file, with kRecordMargin on either side. Its memory is used again for the next.
class FileBuffer {
 public:
  [[nodiscard]] MutableBytes bytes() { return std::span(memory_).subspan(kRecordMargin, size_); }

  /// Keeps the bytes that it has, as far as they fit.
  MutableBytes resize(std::size_t size) {
    if (size + 2 * kRecordMargin > memory_.size()) memory_.resize(size + 2 * kRecordMargin);
    size_ = size;
    return bytes();
  }

 private:
  std::vector<std::uint8_t> memory_ = std::vector<std::uint8_t>(2 * kRecordMargin);
  std::size_t size_ = 0;
};

/// A file has more bytes than the limit, before or after inflating.
class LargeFileError : public InputError {
 public:
  using InputError::InputError;
};

/// The files of a log, in a folder or on a server. Safe from several threads.
class LogFiles {
 public:
  virtual ~LogFiles() = default;

  /// Throws MissingFileError, LargeFileError, or InputError if it cannot be read.
  /// The caller adds the name.
  virtual void read(const std::string& path, std::size_t limit, FileBuffer& into) const = 0;

  /// Makes reads that wait, now or later, throw Cancelled.
  virtual void cancel() const {}
};

inline bool is_gzipped(Bytes bytes) { return text_of(bytes).starts_with("\x1f\x8b\x08"); }
/// Throws InputError for damage, and LargeFileError for a result of more than `limit` bytes.
void inflate_whole(Bytes gzipped, std::size_t limit, FileBuffer& into);

/// `place` is a folder or a URL.
std::unique_ptr<LogFiles> open_log_files(const std::string& place, const HttpPolicy& policy = {});

/// Also notes whether the text may have been cut short on its way.
Checkpoint parse_checkpoint_of_log(std::string_view text, bool is_served);
/// `place` is a file or a URL. The caller adds it to errors.
Checkpoint load_checkpoint(const std::string& place, const HttpPolicy& policy);

[[noreturn]] void refuse_large_file(std::size_t limit);

}  // namespace vkmr
