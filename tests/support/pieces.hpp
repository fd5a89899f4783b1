#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "input/bytes/byte_source.hpp"

namespace vkmr::test {

/// Gives a text a few bytes at a time, as a pipe may. Any filler then follows it for ever.
class Pieces final : public ByteSource {
 public:
  Pieces(std::string text, std::size_t piece, std::string filler = "")
      : text_(std::move(text)), piece_(piece), filler_(std::move(filler)) {}

  std::size_t read(MutableBytes into) override {
    const std::size_t wanted = std::min(into.size(), piece_);
    while (!filler_.empty() && text_.size() < given_ + wanted) text_ += filler_;
    const std::size_t count = std::min(wanted, text_.size() - given_);
    std::copy_n(bytes_of(text_).subspan(given_).begin(), count, into.begin());
    given_ += count;
    return count;
  }

  [[nodiscard]] std::size_t given() const { return given_; }

 private:
  std::string text_;
  std::size_t piece_;
  std::string filler_;
  std::size_t given_ = 0;
};

}  // namespace vkmr::test
