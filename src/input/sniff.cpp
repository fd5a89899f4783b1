#include "input/sniff.hpp"

#include <memory>
#include <utility>

#include "base/text.hpp"
#include "input/bytes/utf16.hpp"

namespace vkmr {
ByteOrderMark ByteOrderMark::of(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\xff\xfe\0\0"sv) || head.starts_with("\0\0\xfe\xff"sv)) throw Utf32Error();
  if (head.starts_with("\xfe\xff")) return {2, std::endian::big};
  if (head.starts_with("\xff\xfe")) return {2, std::endian::little};
  return {head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0};
}

Sniffed sniff(ByteInput& input, const Spec& spec) {
  std::string_view head = input.stream().look_ahead(kHeadSize);
  const ByteOrderMark mark = spec.forgiving() ? ByteOrderMark::of(head) : ByteOrderMark{};
  input.stream().skip(mark.size);
  if (mark.utf16) {
    input.filter([&](std::unique_ptr<ByteSource> units) {
      return utf16_as_utf8(std::move(units), *mark.utf16);
    });
  }
  if (mark.size > 0) head = input.stream().look_ahead(kHeadSize);
  return {mark, suspect(head, spec)};
}

}  // namespace vkmr
