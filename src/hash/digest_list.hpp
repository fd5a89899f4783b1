#pragma once

#include <cstdlib>
#include <memory>

#include "hash/digest.hpp"

namespace vkmr {

/// Very many digests in one block of memory. Unlike a vector it grows by realloc, which moves large
/// blocks without ever holding them twice.
class DigestList {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<Digest> all() const { return {memory_.get(), size_}; }

  /// Drops those from `first` on, which is at most size(), and appends `more`.
  void replace_from(std::size_t first, std::span<const Digest> more);
  void push_back(const Digest& digest) { replace_from(size_, {&digest, 1}); }

 private:
  std::unique_ptr<Digest, void (*)(void*)> memory_{nullptr, std::free};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Ascending and in place.
void sort_digests(std::span<Digest> digests);

}  // namespace vkmr
