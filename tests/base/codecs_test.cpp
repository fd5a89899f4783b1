#include <gmock/gmock.h>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/hex.hpp"

namespace vkmr::test {
namespace {

/// Decodes in place, in two pieces.
template <class Decoder>
std::string decode_split(std::string text, std::size_t split) {
  const MutableBytes bytes(reinterpret_cast<std::uint8_t*>(text.data()), text.size());
  Decoder decoder;
  std::size_t written = decoder.feed(bytes.first(split), bytes.data());
  written += decoder.feed(bytes.subspan(split), bytes.data() + written);
  decoder.finish();
  return text.substr(0, written);
}

template <class Decoder>
void expect_decoded(const std::string& text, std::string_view value) {
  for (std::size_t split = 0; split <= text.size(); ++split) {
    ASSERT_EQ(decode_split<Decoder>(text, split), value) << text << " split at " << split;
  }
}

template <class Decoder>
void expect_undecodable(const std::string& text, const std::string& cause) {
  for (std::size_t split = 0; split <= text.size(); ++split) {
    ASSERT_THAT([&] { decode_split<Decoder>(text, split); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)))
        << text << " split at " << split;
  }
}

std::string every_byte() {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  return bytes;
}

TEST(Hex, CarriesEveryByte) {
  EXPECT_EQ(to_hex(bytes_of("\x01\xab\xff")), "01abff");
  EXPECT_EQ(text_of(from_hex("4142")), "AB");
  expect_decoded<HexDecoder>(to_hex(bytes_of(every_byte())), every_byte());
}

TEST(Hex, AllowsCapitalsAPrefixAndSpaceAround) {
  for (const char* text : {"cafe", "0xCAFE", "0XcaFe", " \t0xcafe \r\n"}) {
    expect_decoded<HexDecoder>(text, "\xca\xfe");
  }
  for (const char* text : {"", " ", "0x"}) expect_decoded<HexDecoder>(text, "");
}

TEST(Hex, NamesWhatIsWrong) {
  const std::string block(kHexBlockDigits, 'a');
  expect_undecodable<HexDecoder>("abc", "odd number of hex digits (3)");
  expect_undecodable<HexDecoder>("0g", "'g' is not a hex digit");
  expect_undecodable<HexDecoder>("ab\xef", "byte 0xef is not");
  expect_undecodable<HexDecoder>("ab " + block, "white space inside");
  for (const std::string& text : {std::string("0x0x"), std::string("1x"), block + "0x"}) {
    expect_undecodable<HexDecoder>(text, "'x' is not");
  }
}

TEST(Hex, BlocksTakeDigitsAlone) {
  for (const char character : every_byte()) {
    std::string block(kHexBlockDigits, '0');
    block[static_cast<std::uint8_t>(character) % block.size()] = character;
    std::array<std::uint8_t, kHexBlockDigits / 2> out{};
    EXPECT_EQ(decode_hex_block(bytes_of(block).data(), out.data()),
              block.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos);
  }
}

TEST(Base64, AgreesWithRfc4648PaddedOrNot) {
  std::size_t size = 0;
  for (const std::string text : {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"}) {
    const std::string_view value = std::string_view("foobar").substr(0, size++);
    EXPECT_EQ(to_base64(bytes_of(value)), text);
    EXPECT_EQ(text_of(from_base64(text)), value);
    expect_decoded<Base64Decoder>(" " + text + "\r\n", value);
    expect_decoded<Base64Decoder>(text.substr(0, text.find('=')), value);
  }
}

TEST(Base64, CarriesEveryByte) {
  EXPECT_EQ(to_base64(bytes_of("\xfb\xff\xbf")), "+/+/");
  expect_decoded<Base64Decoder>(to_base64(bytes_of(every_byte())), every_byte());
}

TEST(Base64, NamesWhatIsWrong) {
  expect_undecodable<Base64Decoder>("Zm9-", "'-' is not a base64 digit");
  expect_undecodable<Base64Decoder>("Zm9v Zm9v", "white space inside");
  expect_undecodable<Base64Decoder>("Zg==Zm9v", "after the padding");
  expect_undecodable<Base64Decoder>("Zm9vA", "cut short");
  for (const char* text : {"YR==", "YR", "Zm9=", "Zm9vZm9"}) {
    expect_undecodable<Base64Decoder>(text, "spare bits");
  }
  for (const char* text : {"Zg=", "Zm8==", "Zm9v=", "="}) {
    expect_undecodable<Base64Decoder>(text, "wrong amount of padding");
  }
}

}  // namespace
}  // namespace vkmr::test
