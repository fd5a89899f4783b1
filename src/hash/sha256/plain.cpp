#include <algorithm>
#include <bit>

#include "hash/sha256/hasher.hpp"
#include "hash/sha256/stream.hpp"

namespace vkmr::sha256 {
namespace {

using Word = std::uint32_t;

bool is_prime(int number) {
  for (int divisor = 2; divisor < number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

/// Finds the root by bisection. std::pow would make every run of the program load libm, which takes
/// 0.1 ms.
double root_of(int number, int degree) {
  double low = 1;
  double high = number;
  for (int step = 0; step < 64; ++step) {
    const double middle = (low + high) / 2;
    double power = 1;
    for (int i = 0; i < degree; ++i) power *= middle;
    (power < number ? low : high) = middle;
  }
  return low;
}

/// The first 32 bits of the fractional parts of a root of the first primes (4.2.2 and 5.3.3).
template <std::size_t count>
std::array<Word, count> fractions_of_prime_roots(int degree) {
  std::array<Word, count> words{};
  int prime = 1;
  for (Word& word : words) {
    do {
      ++prime;
    } while (!is_prime(prime));
    word = static_cast<Word>(static_cast<std::uint64_t>(root_of(prime, degree) * 0x1p32));
  }
  return words;
}

// FIPS 180-4, section 4.1.2.
Word choose(Word x, Word y, Word z) { return (x & y) ^ (~x & z); }
Word majority(Word x, Word y, Word z) { return (x & y) ^ (x & z) ^ (y & z); }
Word big_sigma0(Word x) { return std::rotr(x, 2) ^ std::rotr(x, 13) ^ std::rotr(x, 22); }
Word big_sigma1(Word x) { return std::rotr(x, 6) ^ std::rotr(x, 11) ^ std::rotr(x, 25); }
Word sigma0(Word x) { return std::rotr(x, 7) ^ std::rotr(x, 18) ^ (x >> 3); }
Word sigma1(Word x) { return std::rotr(x, 17) ^ std::rotr(x, 19) ^ (x >> 10); }

class PlainSha256 final : public LeafStream {
 public:
  PlainSha256() {
    static const auto initial_hash = fractions_of_prime_roots<8>(2);
    hash_ = initial_hash;
  }

  void update(Bytes bytes) override {
    while (!bytes.empty()) {
      const std::size_t filled = length_ % block_.size();
      const std::size_t count = std::min(bytes.size(), block_.size() - filled);
      std::copy_n(bytes.begin(), count, &block_[filled]);
      bytes = bytes.subspan(count);
      length_ += count;
      if (length_ % block_.size() == 0) compress();
    }
  }

  // FIPS 180-4, section 5.1.1.
  Digest finish() override {
    const std::uint64_t bits = length_ * 8;
    std::array<std::uint8_t, 64 + 8> padding{0x80};
    std::size_t size = 1 + (64 + 55 - length_ % 64) % 64;
    for (int shift = 56; shift >= 0; shift -= 8)
      padding[size++] = static_cast<std::uint8_t>(bits >> shift);
    update(Bytes(padding).first(size));

    Digest digest{};
    for (std::size_t i = 0; i < hash_.size(); ++i) store_big_endian(hash_[i], &digest[4 * i]);
    return digest;
  }

 private:
  // FIPS 180-4, section 6.2.2.
  void compress() {
    static const auto k = fractions_of_prime_roots<64>(3);

    std::array<Word, 64> w{};
    for (std::size_t t = 0; t < 16; ++t) w[t] = load_big_endian(&block_[4 * t]);
    for (std::size_t t = 16; t < 64; ++t) {
      w[t] = sigma1(w[t - 2]) + w[t - 7] + sigma0(w[t - 15]) + w[t - 16];
    }

    auto [a, b, c, d, e, f, g, h] = hash_;
    for (std::size_t t = 0; t < 64; ++t) {
      const Word t1 = h + big_sigma1(e) + choose(e, f, g) + k[t] + w[t];
      const Word t2 = big_sigma0(a) + majority(a, b, c);
      h = g;
      g = f;
      f = e;
      e = d + t1;
      d = c;
      c = b;
      b = a;
      a = t1 + t2;
    }

    const std::array mixed{a, b, c, d, e, f, g, h};
    for (std::size_t i = 0; i < hash_.size(); ++i) hash_[i] += mixed[i];
  }

  std::array<std::uint32_t, 8> hash_;
  std::array<std::uint8_t, 64> block_{};
  std::uint64_t length_ = 0;
};

class PlainMessage final : public LeafStream {
 public:
  enum Prefix : std::uint8_t { kLeaf = 0, kNode = 1 };

  PlainMessage(Construction construction, Prefix prefix) : construction_(construction) {
    if (construction_ == Construction::prefixed) inner_.update(std::array<std::uint8_t, 1>{prefix});
  }

  void update(Bytes piece) override { inner_.update(piece); }

  Digest finish() override {
    if (construction_ != Construction::doubled) return inner_.finish();
    PlainSha256 outer;
    outer.update(inner_.finish());
    return outer.finish();
  }

 private:
  Construction construction_;
  PlainSha256 inner_;
};

class PlainHasher final : public Hasher {
 public:
  explicit PlainHasher(Construction construction) : construction_(construction) {}

  [[nodiscard]] std::unique_ptr<LeafStream> start_leaf() const override {
    return std::make_unique<PlainMessage>(construction_, PlainMessage::kLeaf);
  }

  [[nodiscard]] Digest node(const Digest& left, const Digest& right) const override {
    PlainMessage message(construction_, PlainMessage::kNode);
    message.update(left);
    message.update(right);
    return message.finish();
  }

 private:
  Construction construction_;
};

}  // namespace

std::unique_ptr<LeafStream> start_plain_stream() { return std::make_unique<PlainSha256>(); }

const Hasher& plain_hasher(Construction construction) {
  static const PlainHasher doubled(Construction::doubled);
  static const PlainHasher prefixed(Construction::prefixed);
  static const PlainHasher single(Construction::single);
  if (construction == Construction::single) return single;
  return construction == Construction::doubled ? doubled : prefixed;
}

}  // namespace vkmr::sha256
