#include "input/not_text.hpp"

#include <chrono>
#include <string_view>

namespace vkmr {
namespace {

bool contains_nul(Bytes bytes) { return text_of(bytes).find('\0') != std::string_view::npos; }

}  // namespace

InputError nul_error() {
  return with_hint(InputError("it has a NUL byte, so it is not text"),
                   "use --chunk-size to hash its bytes, -z if NULs end its records, or --exact to "
                   "keep NULs in lines");
}

void refuse_nul(Bytes text) {
  if (contains_nul(text)) throw nul_error();
}

UnfinishedBatchWatch::UnfinishedBatchWatch()
    : ticker_(std::chrono::milliseconds(100), [this] { look(); }) {}

std::size_t UnfinishedBatchWatch::fill(ByteStream& stream, MutableBytes into) {
  std::size_t filled = 0;
  try {
    while (filled < into.size()) {
      show(stream, into.first(filled));
      const std::size_t count = stream.read(into.subspan(filled));
      if (count == 0) break;
      filled += count;
    }
  } catch (...) {
    show(stream, {});
    throw;
  }
  show(stream, {});
  return filled;
}

void UnfinishedBatchWatch::look() {
  const MutexLock lock(mutex_);
  if (!contains_nul(unfinished_)) return;
  has_found_nul_ = true;
  stream_->cancel();
}

void UnfinishedBatchWatch::show(ByteStream& stream, Bytes unfinished) {
  const MutexLock lock(mutex_);
  stream_ = &stream;
  unfinished_ = unfinished;
  if (has_found_nul_) throw nul_error();
}

}  // namespace vkmr
