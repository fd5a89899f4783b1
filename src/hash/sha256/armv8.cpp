#include <arm_neon.h>

#include "hash/sha256/batch.hpp"
#include "hash/sha256/interleaved.hpp"

namespace vkmr::sha256 {
namespace {

struct ArmV8 {
  using Quad = uint32x4_t;

  /// a to d, and e to h.
  struct State {
    Quad first;
    Quad second;
  };

  VKMR_INLINE static Quad quad(const void* bytes) {
    return vreinterpretq_u32_u8(vld1q_u8(static_cast<const std::uint8_t*>(bytes)));
  }
  VKMR_INLINE static void store(Quad x, void* bytes) {
    vst1q_u8(static_cast<std::uint8_t*>(bytes), vreinterpretq_u8_u32(x));
  }
  VKMR_INLINE static Quad add(Quad x, Quad y) { return vaddq_u32(x, y); }
  VKMR_INLINE static Quad and_or(Quad x, Quad y, Quad z) { return vorrq_u32(vandq_u32(x, y), z); }
  VKMR_INLINE static Quad swap_bytes(Quad x) {
    return vreinterpretq_u32_u8(vrev32q_u8(vreinterpretq_u8_u32(x)));
  }

  template <int i>
  VKMR_INLINE static Quad with_word(std::uint32_t others, std::uint32_t word) {
    return vsetq_lane_u32(word, vdupq_n_u32(others), i);
  }

  VKMR_INLINE static State pack(Quad abcd, Quad efgh) { return {abcd, efgh}; }

  VKMR_INLINE static void unpack(const State& state, Quad& abcd, Quad& efgh) {
    abcd = state.first;
    efgh = state.second;
  }

  VKMR_INLINE static void four_rounds(State& state, Quad round_words) {
    state = {vsha256hq_u32(state.first, state.second, round_words),
             vsha256h2q_u32(state.second, state.first, round_words)};
  }

  VKMR_INLINE static Quad schedule(Quad w0, Quad w4, Quad w8, Quad w12) {
    return vsha256su1q_u32(vsha256su0q_u32(w0, w4), w8, w12);
  }
};

}  // namespace

constinit const Kernel kArmV8 =
    Batch<Interleaved<ArmV8, 2>>::kernel("armv8", Batch<Interleaved<ArmV8, 1>>::stream);

}  // namespace vkmr::sha256
