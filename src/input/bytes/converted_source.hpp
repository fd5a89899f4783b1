#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// A source's bytes after a converter, such as Utf16Decoder. That has feed(bytes, out), which
/// appends to a vector, and finish(), which throws if the input ends too soon.
template <class Converter>
class ConvertedSource final : public ByteSource {
 public:
  ConvertedSource(std::unique_ptr<ByteSource> source, Converter converter)
      : source_(std::move(source)), converter_(std::move(converter)) {}

  std::size_t read(MutableBytes into) override {
    while (next_ == converted_.size()) {
      converted_.clear();
      next_ = 0;
      const std::size_t size = source_->read(raw_);
      if (size == 0) {
        converter_.finish();
        return 0;
      }
      converter_.feed(Bytes(raw_).first(size), converted_);
    }
    const std::size_t count = std::min(into.size(), converted_.size() - next_);
    std::copy_n(&converted_[next_], count, into.data());
    next_ += count;
    return count;
  }

  void cancel() override { source_->cancel(); }

 private:
  std::unique_ptr<ByteSource> source_;
  Converter converter_;
  std::vector<std::uint8_t> raw_ = std::vector<std::uint8_t>(64 * kKiB);
  std::vector<std::uint8_t> converted_;
  std::size_t next_ = 0;
};

}  // namespace vkmr
