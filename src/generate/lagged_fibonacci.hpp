#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

/// The generator behind glibc's rand(): word[i] = word[i - 3] + word[i - 31], modulo 2^32.
namespace vkmr::lagged_fibonacci {

inline constexpr std::size_t kShortLag = 3;
inline constexpr std::size_t kLongLag = 31;

/// The next words to be drawn. They decide all that follow.
using State = std::array<std::uint32_t, kLongLag>;

/// The state after srand(seed).
State seeded(std::uint32_t seed);

/// Given a state at the front of `words`, fills the rest.
void extend(std::span<std::uint32_t> words);

/// What rand() returns for a word.
constexpr std::uint32_t draw_of(std::uint32_t word) { return word >> 1; }

/// Skips a fixed number of words in constant time. The recurrence is linear, so the word n places
/// on is a weighted sum of a state's words. The weights are x^n modulo x^31 - x^28 - 1.
class Jump {
 public:
  explicit Jump(std::uint64_t distance);

  void lengthen_by_one();

  [[nodiscard]] State operator()(const State& state) const;
  /// The first word of (*this)(state), at a fraction of the cost.
  [[nodiscard]] std::uint32_t first_word(std::span<const std::uint32_t, kLongLag> state) const;

 private:
  void double_length();

  State weights_{1};
};

}  // namespace vkmr::lagged_fibonacci
