// SHA-256 (FIPS 180-4). The rounds are unrolled by macros, so that every index is a constant: all
// words then live in registers, and the compiler folds whatever padding makes constant.
//
// VARIABLE_ROTATES is the same for Mesa's RADV, as on a Steam Deck. Its compiler spends two
// instructions on a rotate by a constant, and one if it cannot know the amount. On NVIDIA's that
// halves the speed.
//
// ROLLED is a third form, for the Raspberry Pi, whose compiler runs out of registers on the first
// and retries for minutes. That compiler keeps a loop's variables in registers all through any
// loop around it, so a loop should hold only one copy of the rounds.

const Hash kInitialHash = Hash(uvec4(0x6a09e667u, 0xbb67ae85u, 0x3c6ef372u, 0xa54ff53au),
                               uvec4(0x510e527fu, 0x9b05688cu, 0x1f83d9abu, 0x5be0cd19u));

const uint kRoundConstants[64] = uint[](
    0x428a2f98u, 0x71374491u, 0xb5c0fbcfu, 0xe9b5dba5u, 0x3956c25bu, 0x59f111f1u, 0x923f82a4u,
    0xab1c5ed5u, 0xd807aa98u, 0x12835b01u, 0x243185beu, 0x550c7dc3u, 0x72be5d74u, 0x80deb1feu,
    0x9bdc06a7u, 0xc19bf174u, 0xe49b69c1u, 0xefbe4786u, 0x0fc19dc6u, 0x240ca1ccu, 0x2de92c6fu,
    0x4a7484aau, 0x5cb0a9dcu, 0x76f988dau, 0x983e5152u, 0xa831c66du, 0xb00327c8u, 0xbf597fc7u,
    0xc6e00bf3u, 0xd5a79147u, 0x06ca6351u, 0x14292967u, 0x27b70a85u, 0x2e1b2138u, 0x4d2c6dfcu,
    0x53380d13u, 0x650a7354u, 0x766a0abbu, 0x81c2c92eu, 0x92722c85u, 0xa2bfe8a1u, 0xa81a664bu,
    0xc24b8b70u, 0xc76c51a3u, 0xd192e819u, 0xd6990624u, 0xf40e3585u, 0x106aa070u, 0x19a4c116u,
    0x1e376c08u, 0x2748774cu, 0x34b0bcb5u, 0x391c0cb3u, 0x4ed8aa4au, 0x5b9cca4fu, 0x682e6ff3u,
    0x748f82eeu, 0x78a5636fu, 0x84c87814u, 0x8cc70208u, 0x90befffau, 0xa4506cebu, 0xbef9a3f7u,
    0xc67178f2u);

const uint kEndMark = 0x80000000u;

#ifdef VARIABLE_ROTATES
// No dispatch has a third dimension, but the compiler cannot know that.
#define ZERO gl_WorkGroupID.z
#else
#define ZERO 0u
#endif

#define ROTATE_BY(x, n) ((x) >> (n) | (x) << 32u - (n))
#define ROTATE(x, n, zero) ROTATE_BY(x, n ^ (zero))
#define SMALL_SIGMA0(x, zero) (ROTATE(x, 7u, zero) ^ ROTATE(x, 18u, zero) ^ (x) >> 3)
#define SMALL_SIGMA1(x, zero) (ROTATE(x, 17u, zero) ^ ROTATE(x, 19u, zero) ^ (x) >> 10)
#define BIG_SIGMA0(x) (ROTATE(x, 2u, ZERO) ^ ROTATE(x, 13u, ZERO) ^ ROTATE(x, 22u, ZERO))
#define BIG_SIGMA1(x) (ROTATE(x, 6u, ZERO) ^ ROTATE(x, 11u, ZERO) ^ ROTATE(x, 25u, ZERO))
#define SELECT(mask, ones, zeros) ((mask) & (ones) | ~(mask) & (zeros))

#ifdef ROLLED

// As literals in a loop, the constants would each take a register.
shared uint round_constants[64];

void share_round_constants() {
  if (gl_LocalInvocationIndex == 0) round_constants = kRoundConstants;
  barrier();
}

#define PREPARE_HASHING() share_round_constants()

// The last 16 words of the schedule.
struct Window {
  uvec4 w0, w4, w8, w12;
};

uvec4 expanded(Window w) {
  uvec4 next = w.w0 + SMALL_SIGMA0(uvec4(w.w0.yzw, w.w4.x), 0) + uvec4(w.w8.yzw, w.w12.x);
  next.xy += SMALL_SIGMA1(w.w12.zw, 0);
  next.zw += SMALL_SIGMA1(next.xy, 0);
  return next;
}

#define ROUND(a, b, c, d, e, f, g, h, i) \
  h += (round_constants[4 * turn + i] + words[i]) + SELECT(e, f, g) + BIG_SIGMA1(e); \
  d += h; \
  h += SELECT(a ^ b, c, b) + BIG_SIGMA0(a);

// More rounds a turn would spill.
void four_rounds(inout Hash working, inout Window w, uvec4 words, uint turn) {
  w = Window(w.w4, w.w8, w.w12, words);
  uvec4 p = working.high, q = working.low;
  ROUND(p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w, 0)
  ROUND(q.w, p.x, p.y, p.z, p.w, q.x, q.y, q.z, 1)
  ROUND(q.z, q.w, p.x, p.y, p.z, p.w, q.x, q.y, 2)
  ROUND(q.y, q.z, q.w, p.x, p.y, p.z, p.w, q.x, 3)
  working = Hash(q, p);
}

Hash compress(Hash state, uvec4 w0, uvec4 w4, uvec4 w8, uvec4 w12, uint variable_words) {
  Window w = Window(w0, w4, w8, w12);
  Hash working = state;
  [[dont_unroll]] for (uint turn = 0; turn < 16; ++turn) {
    four_rounds(working, w, turn < 4 ? w.w0 : expanded(w), turn);
  }
  return Hash(state.high + working.high, state.low + working.low);
}

#else

#define PREPARE_HASHING()

// The schedule rolls through 16 words.
#define W(t) w[(t) & 15]
#define GIVEN(t) W(t)
#define EXPANDED(t) \
  (W(t) += SMALL_SIGMA1(W(t - 2), ZERO_FOR(t - 2)) + W(t - 7) + \
           SMALL_SIGMA0(W(t - 15), ZERO_FOR(t - 15)))
#ifdef VARIABLE_ROTATES
// A constant word is rotated by a constant, so that it folds.
#define ZERO_FOR(t) ZERO * min(1u, (t) < 16 ? variable_words >> (t) % 16 & 1u : variable_words)
#else
#define ZERO_FOR(t) 0u
#endif

#define ROUND(a, b, c, d, e, f, g, h, t, WORD) \
  h += (kRoundConstants[t] + WORD(t)) + SELECT(e, f, g) + BIG_SIGMA1(e); \
  d += h; \
  h += SELECT(a ^ b, c, b) + BIG_SIGMA0(a);

#define EIGHT_ROUNDS(t, WORD) \
  ROUND(a, b, c, d, e, f, g, h, t + 0, WORD) \
  ROUND(h, a, b, c, d, e, f, g, t + 1, WORD) \
  ROUND(g, h, a, b, c, d, e, f, t + 2, WORD) \
  ROUND(f, g, h, a, b, c, d, e, t + 3, WORD) \
  ROUND(e, f, g, h, a, b, c, d, t + 4, WORD) \
  ROUND(d, e, f, g, h, a, b, c, t + 5, WORD) \
  ROUND(c, d, e, f, g, h, a, b, t + 6, WORD) \
  ROUND(b, c, d, e, f, g, h, a, t + 7, WORD)

// Bit i of `variable_words` is clear if word i is a constant. It affects only the speed.
Hash compress(Hash state, uvec4 w0, uvec4 w4, uvec4 w8, uvec4 w12, uint variable_words) {
  uint w[16] = uint[](w0.x, w0.y, w0.z, w0.w, w4.x, w4.y, w4.z, w4.w,
                      w8.x, w8.y, w8.z, w8.w, w12.x, w12.y, w12.z, w12.w);
  uint a = state.high.x, b = state.high.y, c = state.high.z, d = state.high.w;
  uint e = state.low.x, f = state.low.y, g = state.low.z, h = state.low.w;
  EIGHT_ROUNDS(0, GIVEN)
  EIGHT_ROUNDS(8, GIVEN)
  EIGHT_ROUNDS(16, EXPANDED)
  EIGHT_ROUNDS(24, EXPANDED)
  EIGHT_ROUNDS(32, EXPANDED)
  EIGHT_ROUNDS(40, EXPANDED)
  EIGHT_ROUNDS(48, EXPANDED)
  EIGHT_ROUNDS(56, EXPANDED)
  return Hash(state.high + uvec4(a, b, c, d), state.low + uvec4(e, f, g, h));
}

#endif

Hash compress(Hash state, uvec4 w0, uvec4 w4, uvec4 w8, uvec4 w12) {
  return compress(state, w0, w4, w8, w12, 0xffff);
}
