#include "generate/lagged_fibonacci.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace vkmr::lagged_fibonacci {
State seeded(std::uint32_t seed) {
  constexpr std::int64_t kModulus = 2147483647;
  constexpr std::int64_t kMultiplier = 16807;
  constexpr std::uint64_t kDiscardedWords = 310;

  // glibc takes 0 for 1, and takes seeds from 2^31 on as negative.
  std::int64_t value = static_cast<std::int32_t>(std::max(seed, std::uint32_t{1}));
  State state;
  for (std::uint32_t& word : state) {
    word = static_cast<std::uint32_t>(value);
    value = (value * kMultiplier % kModulus + kModulus) % kModulus;
  }
  std::rotate(state.begin(), state.begin() + kShortLag, state.end());
  return Jump(kLongLag + kDiscardedWords)(state);
}

void extend(std::span<std::uint32_t> words) {
  for (std::size_t i = kLongLag; i < words.size(); ++i)
    words[i] = words[i - kShortLag] + words[i - kLongLag];
}

Jump::Jump(std::uint64_t distance) {
  for (std::uint64_t bit = std::bit_floor(distance); bit != 0; bit >>= 1) {
    double_length();
    if ((distance & bit) != 0) lengthen_by_one();
  }
}

void Jump::lengthen_by_one() {
  std::rotate(weights_.begin(), weights_.end() - 1, weights_.end());
  weights_[kLongLag - kShortLag] += weights_[0];
}

void Jump::double_length() {
  const State factor = weights_;
  weights_ = {};
  for (std::size_t power = kLongLag; power-- > 0;) {  // Horner's rule
    lengthen_by_one();
    for (std::size_t i = 0; i < kLongLag; ++i) weights_[i] += factor[power] * factor[i];
  }
}

State Jump::operator()(const State& state) const {
  std::array<std::uint32_t, 2 * kLongLag - 1> words{};
  std::copy(state.begin(), state.end(), words.begin());
  extend(words);
  State later;
  for (std::size_t i = 0; i < kLongLag; ++i) {
    later[i] = first_word(std::span(words).subspan(i).first<kLongLag>());
  }
  return later;
}

std::uint32_t Jump::first_word(std::span<const std::uint32_t, kLongLag> state) const {
  return std::inner_product(weights_.begin(), weights_.end(), state.begin(), std::uint32_t{0});
}

}  // namespace vkmr::lagged_fibonacci
