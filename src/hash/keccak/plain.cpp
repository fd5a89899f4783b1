#include <algorithm>
#include <utility>

#include "hash/keccak/hasher.hpp"

namespace vkmr::keccak {
namespace {

/// By column x and then row y.
using PlainState = std::array<std::array<std::uint64_t, 5>, 5>;

void theta(PlainState& state) {
  std::array<std::uint64_t, 5> parity{};
  for (std::size_t x = 0; x < 5; ++x) {
    for (const std::uint64_t word : state[x]) parity[x] ^= word;
  }
  for (std::size_t x = 0; x < 5; ++x) {
    for (std::uint64_t& word : state[x])
      word ^= parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
  }
}

/// Each word moves to the next place on one path, rotated by the next triangular number.
void rho_and_pi(PlainState& state) {
  std::size_t x = 1;
  std::size_t y = 0;
  std::uint64_t moving = state[x][y];
#pragma GCC unroll 24  // The path is then known when compiling, which halves the hash's time.
  for (int step = 1; step <= 24; ++step) {
    x = std::exchange(y, (2 * x + 3 * y) % 5);
    const auto turn = static_cast<std::uint8_t>(step * (step + 1) / 2 % 64);
    moving = std::exchange(state[x][y], std::rotl(moving, turn));
  }
}

void chi(PlainState& state) {
  const PlainState old = state;
  for (std::size_t x = 0; x < 5; ++x) {
    for (std::size_t y = 0; y < 5; ++y) state[x][y] ^= ~old[(x + 1) % 5][y] & old[(x + 2) % 5][y];
  }
}

void permute_plainly(PlainState& state) {
  unsigned shift_register = 1;
  for (int round = 0; round < 24; ++round) {
    theta(state);
    rho_and_pi(state);
    chi(state);
    for (unsigned bit = 1; bit <= 64; bit *= 2) {
      state[0][0] ^= std::uint64_t{shift_register & 1} << (bit - 1);
      shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
    }
  }
}

class PlainStream final : public LeafStream {
 public:
  explicit PlainStream(LeafHashes leaf_hashes) : leaf_hashes_(leaf_hashes) {}

  void update(Bytes piece) override {
    for (const std::uint8_t byte : piece) {
      add(filled_++, byte);
      if (filled_ < kBlockBytes) continue;
      permute_plainly(state_);
      filled_ = 0;
    }
  }

  Digest finish() override {
    if (leaf_hashes_ == LeafHashes::two) update(end_message());
    return end_message();
  }

 private:
  static constexpr std::size_t kBlockBytes = (1600 - 2 * 256) / 8;

  void add(std::size_t at, std::uint64_t byte) {
    state_[at / 8 % 5][at / 40] ^= byte << at % 8 * 8;
  }

  Digest end_message() {
    add(std::exchange(filled_, 0), 0x01);
    add(kBlockBytes - 1, 0x80);
    permute_plainly(state_);
    Digest digest;
    for (std::size_t at = 0; at < digest.size(); ++at)
      digest[at] = static_cast<std::uint8_t>(state_[at / 8][0] >> at % 8 * 8);
    state_ = {};
    return digest;
  }

  LeafHashes leaf_hashes_;
  PlainState state_{};
  std::size_t filled_ = 0;
};

class PlainHasher final : public Hasher {
 public:
  explicit PlainHasher(LeafHashes leaf_hashes) : leaf_hashes_(leaf_hashes) {}

  [[nodiscard]] std::unique_ptr<LeafStream> start_leaf() const override {
    return std::make_unique<PlainStream>(leaf_hashes_);
  }

  [[nodiscard]] Digest node(const Digest& left, const Digest& right) const override {
    PlainStream stream(LeafHashes::one);
    stream.update(std::min(left, right));
    stream.update(std::max(left, right));
    return stream.finish();
  }

 private:
  LeafHashes leaf_hashes_;
};

}  // namespace

const Hasher& plain_hasher(LeafHashes leaf_hashes) {
  static const PlainHasher one(LeafHashes::one);
  static const PlainHasher two(LeafHashes::two);
  return leaf_hashes == LeafHashes::one ? one : two;
}

}  // namespace vkmr::keccak
