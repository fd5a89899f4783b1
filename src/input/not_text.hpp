#pragma once

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/mutex.hpp"
#include "base/ticker.hpp"
#include "input/bytes/byte_stream.hpp"

/// Forgiving lines drop CRs and blank lines, so different binary files could share a root. They are
/// therefore only for text, and an input with a NUL byte anywhere is not text.
namespace vkmr {

/// The error names no line, so it is the same whichever thread finds whichever NUL first.
InputError nul_error();

/// Throws nul_error() if there is a NUL.
void refuse_nul(Bytes text);

/// Engines look for NULs in whole batches, but a pipe may fall silent before a batch is full. This
/// fills batches, and every tenth of a second looks at the one that is unfinished.
class UnfinishedBatchWatch {
 public:
  UnfinishedBatchWatch();

  /// As ByteStream::fill(), but throws nul_error() instead of waiting for long after a NUL.
  std::size_t fill(ByteStream& stream, MutableBytes into);

 private:
  void look();
  /// Throws if look() has found a NUL.
  void show(ByteStream& stream, Bytes unfinished);

  Mutex mutex_;
  ByteStream* stream_ VKMR_GUARDED_BY(mutex_) = nullptr;
  Bytes unfinished_ VKMR_GUARDED_BY(mutex_);
  bool has_found_nul_ VKMR_GUARDED_BY(mutex_) = false;
  Ticker ticker_;
};

}  // namespace vkmr
