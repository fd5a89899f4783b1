#include "hash/digest_list.hpp"

#include <algorithm>
#include <new>
#include <numeric>
#include <utility>

namespace vkmr {
namespace {

/// Sorts digests by radix. All of them must be equal in the bytes before `byte`.
// NOLINTNEXTLINE(misc-no-recursion): once for each byte.
void sort_from_byte(std::span<Digest> digests, std::size_t byte) {
  constexpr std::size_t kFewestForRadix = 48;
  if (digests.size() < kFewestForRadix || byte == sizeof(Digest)) {
    return std::sort(digests.begin(), digests.end(),
                     [](const Digest& a, const Digest& b) { return is_lower(a, b); });
  }
  std::array<std::size_t, 257> starts{};
  for (const Digest& digest : digests) ++starts[digest[byte] + 1U];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::array<std::size_t, 257> next = starts;
  for (std::size_t value = 0; value < 256; ++value) {
    for (; next[value] < starts[value + 1]; ++next[value]) {
      Digest moving = digests[next[value]];
      while (moving[byte] != value)
        moving = std::exchange(digests[next[moving[byte]]++], Digest(moving));
      digests[next[value]] = moving;
    }
    sort_from_byte(digests.subspan(starts[value], starts[value + 1] - starts[value]), byte + 1);
  }
}

}  // namespace

void DigestList::replace_from(std::size_t first, std::span<const Digest> more) {
  const std::size_t size = first + more.size();
  if (size > capacity_) {
    const std::size_t capacity = size + size / 2;
    auto* const grown =
        static_cast<Digest*>(std::realloc(memory_.get(), capacity * sizeof(Digest)));
    if (grown == nullptr) throw std::bad_alloc();
    static_cast<void>(memory_.release());
    memory_.reset(grown);
    capacity_ = capacity;
  }
  std::copy(more.begin(), more.end(), memory_.get() + first);
  size_ = size;
}

void sort_digests(std::span<Digest> digests) { sort_from_byte(digests, 0); }

}  // namespace vkmr
