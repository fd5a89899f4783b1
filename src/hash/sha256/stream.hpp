#pragma once

#include <array>
#include <cstdint>
#include <memory>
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

// SHA-256 itself, for files and for the checksums of stored formats. The kernels have reproduced
// known answers.

Digest hash(Bytes message);

Stream start_stream();
/// This stream is slow, and shares no code with the kernels.
std::unique_ptr<LeafStream> start_plain_stream();

/// How many streams are worth hashing side by side.
std::size_t stream_lanes();

/// Gives each of up to stream_lanes() streams its piece, on the kernel that suits their number. All
/// have had whole blocks so far, and the pieces are of one size.
void update_streams(std::span<Stream> streams, std::span<const Bytes> pieces);

}  // namespace vkmr::sha256
