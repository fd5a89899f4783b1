#include "input/bytes/utf16.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"

namespace vkmr::test {
namespace {

std::string utf8_from(std::u16string_view units, std::endian order, std::size_t piece_size) {
  std::string bytes;
  for (const char16_t unit : units) {
    for (const int shift : {8, 0})
      bytes += static_cast<char>(unit >> (order == std::endian::big ? shift : 8 - shift));
  }
  Utf16Decoder decoder(order);
  std::vector<std::uint8_t> text;
  for (std::size_t at = 0; at < bytes.size(); at += piece_size)
    decoder.feed(bytes_of(bytes.substr(at, piece_size)), text);
  decoder.finish();
  return std::string(text_of(text));
}

TEST(Utf16, IsTheSameWhereverItsPiecesEnd) {
  const auto throws = [](const char* cause) {
    return ::testing::ThrowsMessage<InputError>(::testing::StartsWith(cause));
  };
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (std::size_t size = 1; size < 12; ++size) {
      EXPECT_EQ(utf8_from(u"a\né\u0a0a\U0001f600\U0010ffff\uffff", order, size),
                "a\né\u0a0a\U0001f600\U0010ffff\uffff");
      for (const std::u16string_view bad :
           {u"\n\n\xd800z\n", u"\n\n\xdc00\n", u"\n\n\xd800\xd800\xdc00"})
        EXPECT_THAT([&] { utf8_from(bad, order, size); },
                    throws("line 3: a UTF-16 surrogate has no partner"));
      EXPECT_THAT([&] { utf8_from(u"\n\xd800", order, size); },
                  throws("line 2: the UTF-16 text ends in the middle"));
    }
  }
}

}  // namespace
}  // namespace vkmr::test
