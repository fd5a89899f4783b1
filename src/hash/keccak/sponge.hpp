#pragma once

#include <algorithm>
#include <utility>

#include "hash/digest.hpp"
#include "hash/keccak/kernel.hpp"

namespace vkmr::keccak {

/// The states of a kernel's lanes, each of which hashes a message of its own.
class Sponges {
 public:
  explicit Sponges(const Kernel& kernel) : kernel_(kernel) {}

  /// Takes in a block of kRate bytes, or a shorter one that ends the message.
  void absorb(std::size_t lane, Bytes block) {
    const std::size_t lanes = kernel_.lanes;
    std::uint64_t* word = &words_[lane];
    std::size_t at = 0;
    for (; at + 8 <= block.size(); at += 8, word += lanes)
      *word ^= load_little_endian_64(block.data() + at);
    if (block.size() == kRate) return;
    // Keccak's own padding, and not that of SHA-3.
    std::uint64_t last = 1;
    for (std::size_t i = block.size(); i-- > at;) last = last << 8 | block[i];
    *word ^= last;
    words_[(kRate / 8 - 1) * lanes + lane] ^= std::uint64_t{1} << 63;
  }

  void permute() { kernel_.permute(words_.data()); }

  [[nodiscard]] Digest digest(std::size_t lane) const {
    Digest digest;
    for (std::size_t i = 0; i < digest.size() / 8; ++i)
      store_little_endian_64(words_[i * kernel_.lanes + lane], &digest[8 * i]);
    return digest;
  }

  void clear(std::size_t lane) {
    for (std::size_t i = 0; i < kStateWords; ++i) words_[i * kernel_.lanes + lane] = 0;
  }
  void clear_all() { std::fill_n(words_.begin(), kStateWords * kernel_.lanes, 0); }

 private:
  alignas(64) std::array<std::uint64_t, kStateWords * kMostLanes> words_{};
  const Kernel& kernel_;
};

/// digests[i] becomes the hash of message(i), which is asked for once, in order. A lane whose
/// message ends takes the next, so lengths need not be alike.
template <class Message>
void hash_messages(const Kernel& kernel, std::size_t count, const Message& message,
                   Digest* digests) {
  struct Lane {
    Bytes rest;
    Digest* digest = nullptr;
    bool is_ending = false;
  };
  Sponges sponges(kernel);
  std::array<Lane, kMostLanes> lanes;
  for (std::size_t next = 0, busy = 0; next < count || busy > 0;) {
    const bool clears_all = busy == 0;
    if (clears_all) sponges.clear_all();
    for (std::size_t i = 0; i < kernel.lanes; ++i) {
      Lane& lane = lanes[i];
      if (lane.digest == nullptr) {
        if (next == count) continue;
        lane = {message(next), digests + next};
        ++next;
        ++busy;
        if (!clears_all) sponges.clear(i);
      }
      const Bytes block = lane.rest.first(std::min(lane.rest.size(), kRate));
      sponges.absorb(i, block);
      lane.rest = lane.rest.subspan(block.size());
      lane.is_ending = block.size() < kRate;
    }
    sponges.permute();
    for (std::size_t i = 0; i < kernel.lanes; ++i) {
      if (!std::exchange(lanes[i].is_ending, false)) continue;
      *std::exchange(lanes[i].digest, nullptr) = sponges.digest(i);
      --busy;
    }
  }
}

}  // namespace vkmr::keccak
