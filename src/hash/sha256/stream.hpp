#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "hash/sha256/constants.hpp"
#include "hash/sha256/kernel.hpp"

namespace vkmr::sha256 {

/// The hash of a message, from the state after its last padded block.
Digest digest_of(const State& state);

/// SHA-256 of one message that arrives in pieces. It reads nothing outside them.
class Stream {
 public:
  /// The kernel must have a stream function.
  explicit Stream(const Kernel& kernel) : kernel_(&kernel) {}

  void update(Bytes piece);
  /// Gives each stream its piece, side by side in the lanes of `wide`. The streams must have had
  /// equally many bytes, and the pieces must be of one size.
  static void update_all(std::span<Stream> streams, std::span<const Bytes> pieces,
                         const Kernel& wide);
  /// Also starts a new message.
  Digest finish();

 private:
  const Kernel* kernel_;
  State state_ = kInitialState;
  std::uint64_t size_ = 0;
  /// The last size_ % kBlockSize bytes, with room for their padding.
  std::array<std::uint8_t, 2 * kBlockSize> pending_{};
};

}  // namespace vkmr::sha256
