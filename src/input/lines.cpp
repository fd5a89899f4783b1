#include "input/lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace vkmr {
namespace {

constexpr std::uint32_t kMaskBytes = 64;
/// The bytes whose separators are listed at a time.
constexpr std::uint32_t kStretch = 4096;
/// Listing this many a mask whether or not they exist costs less than a mispredicted branch.
constexpr int kUsualSeparators = 3;

/// Bit i tells whether bytes[i] is the separator.
std::uint64_t separator_mask(const std::uint8_t* bytes, std::uint8_t separator) {
  std::uint64_t mask = 0;
#if defined(__SSE2__) || defined(_M_X64)
  const __m128i wanted = _mm_set1_epi8(static_cast<char>(separator));
  for (std::uint32_t at = 0; at < kMaskBytes; at += 16) {
    const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    mask |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(part, wanted))) << at;
  }
#elif defined(__aarch64__)
  const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  const auto bits = [&](std::uint32_t at) {
    return vandq_u8(vceqq_u8(vld1q_u8(bytes + at), vdupq_n_u8(separator)), weights);
  };
  const uint8x16_t sums = vpaddq_u8(vpaddq_u8(bits(0), bits(16)), vpaddq_u8(bits(32), bits(48)));
  mask = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
#else
  for (std::uint32_t at = 0; at < kMaskBytes; ++at) {
    mask |= std::uint64_t{bytes[at] == separator} << at;
  }
#endif
  return mask;
}

/// Lists the separators in `stretch` and returns their number. Scribbles on the entry after them.
std::size_t list_separators(const std::uint8_t* buffer, Extent stretch, std::uint8_t separator,
                            std::uint32_t* positions) {
  std::size_t count = 0;
  for (std::uint32_t at = stretch.begin; at < stretch.end; at += kMaskBytes) {
    std::uint64_t mask = separator_mask(buffer + at, separator);
    if (stretch.end - at < kMaskBytes) mask &= (std::uint64_t{1} << (stretch.end - at)) - 1;
    while (true) {
      for (int i = 0; i < kUsualSeparators; ++i) {
        constexpr std::uint64_t kNeverZero = std::uint64_t{1} << 63;
        positions[count] = at + static_cast<std::uint32_t>(std::countr_zero(mask | kNeverZero));
        count += mask != 0 ? 1 : 0;
        mask &= mask - 1;
      }
      if (mask == 0) break;
    }
  }
  return count;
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
  const auto [separator, drops_cr, keeps_empty] = framing;
  std::array<std::uint32_t, kStretch + 1> positions;
  std::size_t count = 0;
  std::uint64_t dropped_crs = 0;
  std::uint32_t begin = lines.begin;
  for (std::uint32_t at = lines.begin; at < lines.end; at += kStretch) {
    const Extent stretch{at, std::min(at + kStretch, lines.end)};
    const std::size_t found = list_separators(buffer, stretch, separator, positions.data());
    tally.lines += found;
    if (room.size() < count + found) room.resize(count + found);
    Extent* const records = room.data();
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
