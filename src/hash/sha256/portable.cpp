#include <bit>

#include "hash/sha256/batch.hpp"
#include "hash/sha256/sliced.hpp"

namespace vkmr::sha256 {
namespace {

struct Portable {
  using Word = std::uint32_t;
  static constexpr std::size_t kLanes = 1;

  VKMR_INLINE static Word splat(std::uint32_t word) { return word; }
  VKMR_INLINE static Word add(Word x, Word y) { return x + y; }
  VKMR_INLINE static Word and_or(Word x, Word y, Word z) { return (x & y) | z; }
  VKMR_INLINE static Word xor3(Word x, Word y, Word z) { return x ^ y ^ z; }
  VKMR_INLINE static Word choose(Word x, Word y, Word z) { return z ^ (x & (y ^ z)); }
  // This round's x ^ y is the next one's y ^ z.
  VKMR_INLINE static Word majority(Word x, Word y, Word z) { return y ^ ((x ^ y) & (y ^ z)); }
  template <int bits>
  VKMR_INLINE static Word shift(Word x) {
    return x >> bits;
  }
  template <int bits>
  VKMR_INLINE static Word rotate(Word x) {
    return std::rotr(x, bits);
  }

  VKMR_INLINE static Word read(const std::uint8_t* bytes, std::size_t offset) {
    return load_big_endian(bytes + offset);
  }

  VKMR_INLINE static Word read(PartialBlock block, std::size_t offset) {
    return and_or(read(block.bytes, offset), read(&kKeep[block.spare], offset),
                  read(&kMark[block.spare], offset));
  }

  template <class Source>
  VKMR_INLINE static void load(const Source* source, Word* words) {
    for (std::size_t i = 0; i < kBlockWords; ++i) words[i] = read(*source, 4 * i);
  }

  VKMR_INLINE static void store(const Word* words, Digest* const* digest) {
    for (std::size_t i = 0; i < kStateWords; ++i) store_big_endian(words[i], &(**digest)[4 * i]);
  }
};

using OneLane = Batch<Sliced<Portable>>;

}  // namespace

constinit const Kernel kPortable = OneLane::kernel("portable", OneLane::stream);

}  // namespace vkmr::sha256
