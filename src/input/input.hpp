#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "input/byte_stream.hpp"
#include "input/format.hpp"
#include "input/source.hpp"

namespace vkmr {

/// One file or pipe, and how far engines have come in it. One engine can stop between two records
/// and another go on from there.
class Input {
 public:
  /// These read the first bytes and deal with a byte order mark.
  Input(os::File file, const InputFormat& format);
  Input(std::unique_ptr<Source> source, const InputFormat& format);
  Input(std::unique_ptr<Storage> storage, const InputFormat& format);

  /// A second view of what follows in `original`, whose remaining bytes `copy` gives.
  Input(const Input& original, std::unique_ptr<Source> copy);

  [[nodiscard]] const InputFormat& format() const { return format_; }
  /// Why the input is probably not what the user thinks, and what to do about it.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }
  /// What was dropped or converted, once all is read.
  [[nodiscard]] std::optional<std::string> notice() const;

  // Before an engine starts:

  void skip_header();
  /// Checks the first record and passes over it. Returns whether there was one.
  bool skip_record();
  /// Sends all further bytes through another source, which reads them in order.
  void filter(const std::function<std::unique_ptr<Source>(std::unique_ptr<Source>)>& wrap);

  // For engines:

  ByteStream& stream() { return *stream_; }
  /// If not null, the remaining lines are those that start at or after offset() in here.
  [[nodiscard]] const Storage* storage() const { return in_order_ ? nullptr : storage_.get(); }
  [[nodiscard]] std::uint64_t offset() const { return stream_->position() + claimed_; }
  /// Whether offset() is known to be the start of a line.
  [[nodiscard]] bool at_line_start() const { return claimed_ == 0; }
  void advance(std::uint64_t bytes) { claimed_ += bytes; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  void count(const Tally& more) { tally_ += more; }
  void add_hashed_bytes(std::uint64_t bytes) { hashed_ += bytes; }
  void add_reading_time(double seconds) { reading_seconds_ = reading_seconds_ + seconds; }

  // Between engines:

  struct Bookmark {
    std::uint64_t claimed;
    Tally tally;
  };
  /// Nothing if the input cannot be read again.
  [[nodiscard]] std::optional<Bookmark> bookmark() const;
  /// Also undoes the cancel() of the engine that failed.
  void rewind(const Bookmark& bookmark);
  /// The bytes still to come, if that is known.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const;
  /// Runs `read`, and throws if the file has changed since it was opened. That error replaces any
  /// other, such as a bad line, which the change may have caused.
  void read_unchanged(const std::function<void()>& read) const;

  // From any thread:

  /// While paused, the engine at work gets no more batches, and returns.
  void set_paused(bool paused) { paused_ = paused; }
  [[nodiscard]] bool paused() const { return paused_; }
  /// Makes all further reading, and a read that waits for a pipe, throw Cancelled.
  void cancel();
  [[nodiscard]] const std::atomic<bool>& cancelled() const { return cancelled_; }
  [[nodiscard]] std::uint64_t bytes_read() const;
  /// Lags behind bytes_read() by what waits in an engine's buffers.
  [[nodiscard]] std::uint64_t bytes_hashed() const { return hashed_; }
  [[nodiscard]] std::optional<std::uint64_t> size() const;
  /// The time spent on reads that happen one at a time.
  [[nodiscard]] double reading_seconds() const { return reading_seconds_; }

 private:
  void open(std::unique_ptr<Source> source);
  void undo_byte_order_mark(std::string_view head);

  InputFormat format_;
  std::unique_ptr<Storage> storage_;
  std::unique_ptr<ByteStream> stream_;
  /// The innermost stream, before any filter.
  const ByteStream* raw_ = nullptr;
  bool in_order_ = false;
  std::atomic<std::uint64_t> claimed_ = 0;
  std::atomic<std::uint64_t> hashed_ = 0;
  std::atomic<double> reading_seconds_ = 0;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> cancelled_ = false;
  Tally tally_;
  std::uint64_t header_lines_ = 0;
  bool had_utf8_mark_ = false;
  bool was_utf16_ = false;
  std::optional<std::string> warning_;
};

}  // namespace vkmr
