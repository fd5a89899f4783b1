#include "base/text.hpp"

#include <gtest/gtest.h>

#include "base/bytes.hpp"

namespace vkmr::test {
namespace {

TEST(Text, EscapesControlCharactersAlone) {
  EXPECT_EQ(printable("a\n\x1b[0m\x7f caf\xc3\xa9"), "a\\x0a\\x1b[0m\\x7f caf\xc3\xa9");
  EXPECT_EQ(describe_byte('~'), "'~'");
  EXPECT_EQ(describe_byte(0x7f), "byte 0x7f");
}

TEST(Text, EscapesWhatATerminalWouldObeyOrHide) {
  EXPECT_EQ(printable("\xc2\x80\xc2\x9b\xc2\x9f"), R"(\xc2\x80\xc2\x9b\xc2\x9f)");
  EXPECT_EQ(printable("x\xe2\x80\xaey\xe2\x81\xa6z"), R"(x\xe2\x80\xaey\xe2\x81\xa6z)");
  EXPECT_EQ(printable("\xe2\x80\xa8\xef\xbb\xbf\xf3\xa0\x81\x81"),
            R"(\xe2\x80\xa8\xef\xbb\xbf\xf3\xa0\x81\x81)");
  const std::string text = "\u00a0\u00e9\u05d0\u200c\u6728\U0001f333";
  EXPECT_EQ(printable(text), text);
}

TEST(Text, EscapesBytesThatAreNotUtf8) {
  EXPECT_EQ(printable("\x9b[\xe9x"), R"(\x9b[\xe9x)");
  EXPECT_EQ(printable("\xc0\x9b\xe0\x82\x9b"), R"(\xc0\x9b\xe0\x82\x9b)");
  EXPECT_EQ(printable("\xed\xa0\x80\xf4\x90\x80\x80\xff"), R"(\xed\xa0\x80\xf4\x90\x80\x80\xff)");
  EXPECT_EQ(printable("\xe6\x9c"), R"(\xe6\x9c)");
}

TEST(Text, CountsNouns) {
  EXPECT_EQ(counted(0, "record"), "0 records");
  EXPECT_EQ(counted(1, "record"), "1 record");
}

TEST(Text, LowersAsciiAlone) { EXPECT_EQ(lower_case("@AZ[\xc3\x89"), "@az[\xc3\x89"); }

TEST(Text, ParsesPlainDecimalNumbers) {
  EXPECT_EQ(parse_unsigned("010"), 10U);
  EXPECT_EQ(parse_unsigned("18446744073709551615"), UINT64_MAX);
  for (const char* text : {"", "-1", "+1", " 1", "1 ", "0x1", "1.0", "18446744073709551616"}) {
    EXPECT_FALSE(parse_unsigned(text)) << text;
  }
}

TEST(Text, ParsesSizes) {
  EXPECT_EQ(parse_size("4096"), 4 * kKiB);
  EXPECT_EQ(parse_size("64k"), 64 * kKiB);
  EXPECT_EQ(parse_size("1GiB"), 1024 * kMiB);
  EXPECT_EQ(parse_size("16777215T"), UINT64_MAX << 40);
  for (const char* text : {"", "K", "-1K", "1 K", "1KB", "1.5M", "1X", "16777216T"}) {
    EXPECT_FALSE(parse_size(text)) << text;
  }
}

TEST(Text, FormatsSizesWithoutAnExponent) {
  EXPECT_EQ(format_size(0), "0 B");
  EXPECT_EQ(format_size(1023), "1023 B");
  EXPECT_EQ(format_size(1536), "1.5 KiB");
  EXPECT_EQ(format_size(1000 * kKiB), "1000 KiB");
  EXPECT_EQ(format_size(4 * kMiB), "4 MiB");
  EXPECT_EQ(format_size(UINT64_MAX), "16 EiB");
}

}  // namespace
}  // namespace vkmr::test
