// Keccak-f[1600] (FIPS 202), with each word as its low and high 32 bits. Macros make every index a
// constant, so that the state lives in registers. The rounds are a loop in every form of the hash.

#define PREPARE_HASHING()

const uvec2 kRoundConstants[24] = uvec2[](
    uvec2(0x00000001u, 0x00000000u), uvec2(0x00008082u, 0x00000000u),
    uvec2(0x0000808au, 0x80000000u), uvec2(0x80008000u, 0x80000000u),
    uvec2(0x0000808bu, 0x00000000u), uvec2(0x80000001u, 0x00000000u),
    uvec2(0x80008081u, 0x80000000u), uvec2(0x00008009u, 0x80000000u),
    uvec2(0x0000008au, 0x00000000u), uvec2(0x00000088u, 0x00000000u),
    uvec2(0x80008009u, 0x00000000u), uvec2(0x8000000au, 0x00000000u),
    uvec2(0x8000808bu, 0x00000000u), uvec2(0x0000008bu, 0x80000000u),
    uvec2(0x00008089u, 0x80000000u), uvec2(0x00008003u, 0x80000000u),
    uvec2(0x00008002u, 0x80000000u), uvec2(0x00000080u, 0x80000000u),
    uvec2(0x0000800au, 0x00000000u), uvec2(0x8000000au, 0x80000000u),
    uvec2(0x80008081u, 0x80000000u), uvec2(0x00008080u, 0x80000000u),
    uvec2(0x80000001u, 0x00000000u), uvec2(0x80008008u, 0x80000000u));

uvec2 state[25];

#define FIVE(DO, i) DO(i) DO(i + 1) DO(i + 2) DO(i + 3) DO(i + 4)
#define EVERY_WORD(DO) FIVE(DO, 0) FIVE(DO, 5) FIVE(DO, 10) FIVE(DO, 15) FIVE(DO, 20)

// By a constant number of bits, other than 32.
uvec2 rotated(uvec2 word, uint bits) {
  if (bits == 0) return word;
  if (bits > 32) word = word.yx;
  return word << bits % 32 | word.yx >> (32 - bits % 32);
}

#define PARITY(x) parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
#define TURN(x) turned[x] = rotated(parity[x], 1);
#define THETA(i) old[i] = state[i] ^ parity[(i + 4) % 5] ^ turned[(i + 1) % 5];
#define MOVED(i, bits) rotated(old[i], bits)
#define CHI(x) state[row + x] = moved[x] ^ ~moved[(x + 1) % 5] & moved[(x + 2) % 5];
#define ROW(first, a, b, c, d, e) \
  { const uint row = first; uvec2 moved[5] = uvec2[](a, b, c, d, e); FIVE(CHI, 0) }

void permute() {
  [[dont_unroll]] for (uint round = 0; round < 24; ++round) {
    uvec2 parity[5], turned[5], old[25];
    FIVE(PARITY, 0)
    FIVE(TURN, 0)
    EVERY_WORD(THETA)
    ROW(0, MOVED(0, 0), MOVED(6, 44), MOVED(12, 43), MOVED(18, 21), MOVED(24, 14))
    ROW(5, MOVED(3, 28), MOVED(9, 20), MOVED(10, 3), MOVED(16, 45), MOVED(22, 61))
    ROW(10, MOVED(1, 1), MOVED(7, 6), MOVED(13, 25), MOVED(19, 8), MOVED(20, 18))
    ROW(15, MOVED(4, 27), MOVED(5, 36), MOVED(11, 10), MOVED(17, 15), MOVED(23, 56))
    ROW(20, MOVED(2, 62), MOVED(8, 55), MOVED(14, 39), MOVED(15, 41), MOVED(21, 2))
    state[0] ^= kRoundConstants[round];
  }
}
