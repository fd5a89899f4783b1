#include "formats/hex_list.hpp"

#include <array>
#include <cstring>

#include "base/hex.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kDigits = 2 * sizeof(Digest);
constexpr std::size_t kStepSize = kDigits + 3;

}  // namespace

void append_hex(const Digest& digest, ByteOrder order, std::string& out) {
  std::array<char, kDigits> digits{};
  write_hex(in_order(digest, order), digits.data());
  out += '"';
  out.append(digits.data(), digits.size());
  out += '"';
}

void HexList::append(std::span<const Digest> path, std::string& out) {
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i == steps_.size()) {
      steps_.push_back(path[i]);
      append_hex(path[i], order_, text_);
      text_ += ',';
    } else if (std::memcmp(&path[i], &steps_[i], sizeof(Digest)) != 0) {
      steps_[i] = path[i];
      write_hex(in_order(path[i], order_), &text_[i * kStepSize + 1]);
    }
  }
  out += '[';
  if (!path.empty()) out.append(text_, 0, path.size() * kStepSize - 1);
  out += ']';
}

}  // namespace vkmr
