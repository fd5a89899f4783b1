#include "input/lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "input/line_error.hpp"
#include "os/machine.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace vkmr {
namespace {

constexpr std::uint32_t kMaskBytes = 64;
/// The bytes whose separators are listed at a time.
constexpr std::uint32_t kStretch = 4096;
/// Writing this many positions for each mask, even if it has fewer, costs less than a mispredicted
/// branch.
constexpr std::uint32_t kUsualSeparators = 3;

/// What 64 bytes hold.
struct Findings {
  /// Bit i tells whether byte i is the separator.
  std::uint64_t separators = 0;
  /// Not 0 if any byte is a NUL.
  std::uint32_t nuls = 0;
};

Findings examine(const std::uint8_t* bytes, std::uint8_t separator) {
  Findings found;
#if defined(__SSE2__) || defined(_M_X64)
  const __m128i wanted = _mm_set1_epi8(static_cast<char>(separator));
  __m128i least = _mm_set1_epi8(-1);
  for (std::uint32_t at = 0; at < kMaskBytes; at += 16) {
    const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    found.separators |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(part, wanted)))
                        << at;
    least = _mm_min_epu8(least, part);
  }
  found.nuls =
      static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(least, _mm_setzero_si128())));
#elif defined(__aarch64__)
  const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  uint8x16_t least = vdupq_n_u8(0xff);
  const auto bits = [&](std::uint32_t at) {
    const uint8x16_t part = vld1q_u8(bytes + at);
    least = vminq_u8(least, part);
    return vandq_u8(vceqq_u8(part, vdupq_n_u8(separator)), weights);
  };
  const uint8x16_t sums = vpaddq_u8(vpaddq_u8(bits(0), bits(16)), vpaddq_u8(bits(32), bits(48)));
  found.separators = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  found.nuls = vminvq_u8(least) == 0 ? 1 : 0;
#else
  for (std::uint32_t at = 0; at < kMaskBytes; ++at) {
    found.separators |= std::uint64_t{bytes[at] == separator} << at;
    found.nuls |= bytes[at] == 0 ? 1U : 0U;
  }
#endif
  return found;
}

struct Listing {
  std::size_t separators = 0;
  /// The NUL may also lie in the 63 bytes after the stretch.
  bool may_have_nul = false;
};

/// Lists the separators in `stretch`. Overwrites a few entries of `positions` after them.
template <auto examine_bytes>
Listing list_separators(const std::uint8_t* buffer, Extent stretch, std::uint8_t separator,
                        std::uint32_t* positions) {
  std::size_t count = 0;
  std::uint32_t nuls = 0;
  for (std::uint32_t at = stretch.begin; at < stretch.end; at += kMaskBytes) {
    const Findings found = examine_bytes(buffer + at, separator);
    std::uint64_t mask = found.separators;
    nuls |= found.nuls;
    if (stretch.end - at < kMaskBytes) [[unlikely]]
      mask &= (std::uint64_t{1} << (stretch.end - at)) - 1;
    std::uint32_t* next = positions + count;
    count += static_cast<std::size_t>(std::popcount(mask));
    do {
      for (std::uint32_t turn = 0; turn < kUsualSeparators; ++turn) {
        constexpr std::uint64_t kNeverZero = std::uint64_t{1} << 63;
        *next++ = at + static_cast<std::uint32_t>(std::countr_zero(mask | kNeverZero));
        mask &= mask - 1;
      }
    } while (mask != 0);
  }
  return {count, nuls != 0};
}

// AVX2 is not used on Windows, where g++ misaligns 32-byte vectors on the stack.
#if defined(__x86_64__) && !defined(_WIN32)

[[gnu::target("avx2")]] Findings examine_with_avx2(const std::uint8_t* bytes,
                                                   std::uint8_t separator) {
  const __m256i wanted = _mm256_set1_epi8(static_cast<char>(separator));
  __m256i least = _mm256_set1_epi8(-1);
  Findings found;
  for (std::uint32_t at = 0; at < kMaskBytes; at += 32) {
    const __m256i part = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + at));
    found.separators |= std::uint64_t{static_cast<std::uint32_t>(
                            _mm256_movemask_epi8(_mm256_cmpeq_epi8(part, wanted)))}
                        << at;
    least = _mm256_min_epu8(least, part);
  }
  found.nuls = static_cast<std::uint32_t>(
      _mm256_movemask_epi8(_mm256_cmpeq_epi8(least, _mm256_setzero_si256())));
  return found;
}

[[gnu::target("avx2,bmi,popcnt"), gnu::flatten]] Listing list_with_avx2(const std::uint8_t* buffer,
                                                                        Extent stretch,
                                                                        std::uint8_t separator,
                                                                        std::uint32_t* positions) {
  return list_separators<examine_with_avx2>(buffer, stretch, separator, positions);
}

auto fastest_lister() {
  return os::cpu_features().avx2 ? list_with_avx2 : list_separators<examine>;
}

#else

auto fastest_lister() { return list_separators<examine>; }

#endif

/// Lists the records quickly in the usual case, where each whole line is a record. Returns false
/// if a line may be blank or end in CR.
bool list_whole_lines(const std::uint8_t* buffer, std::uint32_t begin,
                      std::span<const std::uint32_t> ends, Extent* records) {
  if (ends.front() == begin) return false;
  for (const std::uint32_t end : ends) {
    // After a blank line this byte is a separator, and both LF and NUL are below CR.
    if (buffer[end - 1] <= '\r') return false;
    *records++ = {begin, end};
    begin = end + 1;
  }
  return true;
}

}  // namespace

std::size_t whole_lines_in(Bytes bytes, const Framing& framing) {
  const std::string_view text = text_of(bytes);
  const auto separator = static_cast<char>(framing.separator);
  // Searching forwards is many times faster than backwards, which matters within a long record.
  if (text.find(separator) == std::string_view::npos) return 0;
  return text.rfind(separator) + 1;
}

std::span<Extent> split_lines(const std::uint8_t* buffer, Extent lines, const Framing& framing,
                              std::vector<Extent>& room, Tally& tally) {
  const auto [separator, drops_cr, keeps_empty, refuses_nul] = framing;
  std::array<std::uint32_t, kStretch + kUsualSeparators> positions;
  const auto list = fastest_lister();
  std::size_t count = 0;
  std::uint64_t dropped_crs = 0;
  std::uint32_t begin = lines.begin;
  for (std::uint32_t at = lines.begin; at < lines.end; at += kStretch) {
    const Extent stretch{at, std::min(at + kStretch, lines.end)};
    const auto [found, may_have_nul] = list(buffer, stretch, separator, positions.data());
    if (refuses_nul && may_have_nul) refuse_nul({buffer + stretch.begin, stretch.size()});
    tally.lines += found;
    if (room.size() < count + found) room.resize(count + found);
    Extent* const records = room.data();
    if (found > 0 && list_whole_lines(buffer, begin, {positions.data(), found}, records + count)) {
      count += found;
      begin = positions[found - 1] + 1;
      continue;
    }
    for (const std::uint32_t end : std::span(positions).first(found)) {
      const std::uint32_t cr = drops_cr && end > begin && buffer[end - 1] == '\r' ? 1 : 0;
      dropped_crs += cr;
      records[count] = {begin, end - cr};
      count += keeps_empty || end - cr > begin ? 1 : 0;
      begin = end + 1;
    }
  }
  tally.records += count;
  tally.dropped_crs += dropped_crs;
  return std::span(room).first(count);
}

}  // namespace vkmr
