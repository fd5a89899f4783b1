#include "formats/hex_list.hpp"

#include <array>
#include <cstring>

namespace vkmr {

void append_hex(const Digest& digest, ByteOrder order, std::string& out, std::string_view prefix) {
  std::array<char, kHexBlockDigits> digits{};
  write_hex(in_order(digest, order), digits.data());
  out += '"';
  out += prefix;
  out.append(digits.data(), digits.size());
  out += '"';
}

void HexList::append(std::span<const Digest> path, std::string& out) {
  const std::size_t step_size = prefix_.size() + kHexBlockDigits + 3;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i == steps_.size()) {
      steps_.push_back(path[i]);
      append_hex(path[i], order_, text_, prefix_);
      text_ += ',';
    } else if (std::memcmp(&path[i], &steps_[i], sizeof(Digest)) != 0) {
      steps_[i] = path[i];
      write_hex(in_order(path[i], order_), &text_[i * step_size + 1 + prefix_.size()]);
    }
  }
  out += '[';
  if (!path.empty()) out.append(text_, 0, path.size() * step_size - 1);
  out += ']';
}

}  // namespace vkmr
