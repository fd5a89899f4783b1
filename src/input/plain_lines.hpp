#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "input/batch_source.hpp"
#include "input/bytes/byte_stream.hpp"

namespace vkmr {

/// Reads lines, a byte at a time, or chunks. It is the reference that fast code must agree with.
class PlainLineReader {
 public:
  /// Both arguments must outlive this object.
  PlainLineReader(const Spec& spec, const std::atomic<bool>& cancelled)
      : spec_(spec), cancelled_(cancelled) {}

  /// Reads a line or chunk, which must exist, and adds it to `found`. Returns its record, which is
  /// valid until the next call, or nothing for a line that is skipped. Throws LineError,
  /// nul_error() or Cancelled.
  std::optional<PlainRecord> read(ByteStream& stream, const Hasher& hasher,
                                  std::uint64_t lines_before, Tally& found);

 private:
  const Spec& spec_;
  const std::atomic<bool>& cancelled_;
  std::vector<std::uint8_t> record_;
};

}  // namespace vkmr
