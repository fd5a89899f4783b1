#include "dataset/decompress.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

std::string unpacked(std::string_view archive) {
  ByteInput input(memory_storage(bytes_of(archive)));
  decompress_if_compressed(input);
  std::string text;
  input.stream().read_count(UINT64_MAX, [&](Bytes piece) { text += text_of(piece); });
  return text;
}

void expect_no_unpacking(std::string_view archive, const std::string& cause) {
  EXPECT_THAT([&] { unpacked(archive); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
}

std::string packed_by(const std::string& tool, std::string_view text) {
  return Shell().run(tool, text).out;
}

TEST(Archives, MayHaveManyMembersThatEndAnywhere) {
  for (const std::string tool : {"gzip", "zstd", "cat"})
    EXPECT_EQ(unpacked(packed_by(tool, "one\nt") + packed_by(tool, "") + packed_by(tool, "wo\n")),
              "one\ntwo\n");
  EXPECT_EQ(unpacked(packed_by("gzip", "a") + std::string(999, '\0')), "a");
  // A skippable frame comes first.
  EXPECT_EQ(unpacked(std::string("P*M\30\1\0\0\0x", 9) + packed_by("zstd --long=30", "a")), "a");
}

TEST(Archives, AreRefusedWhereverTheyAreCut) {
  for (const std::string tool : {"gzip", "zstd"}) {
    const std::string whole = packed_by(tool, "a\nb\nc\n");
    for (std::size_t size = 2; size < whole.size(); ++size) {
      expect_no_unpacking(whole.substr(0, size), "the " + tool + " data is cut short");
      expect_no_unpacking(whole + whole.substr(0, size), "the " + tool + " data is cut short");
    }
    expect_no_unpacking(whole + "other bytes", "the " + tool + " data is damaged");
  }
}

TEST(Archives, InBgzfNeedTheirEndBlock) {
  const auto member = [](std::string_view extra, std::string_view rest) {
    return std::string(text_of(
        from_hex(formatted("1f8b08040000000000ff{:02x}00{}{}", extra.size() / 2, extra, rest))));
  };
  constexpr std::string_view kTwoLines = "4be44ae20200972a571804000000";
  const std::string block = member("424302001f00", kTwoLines);
  const std::string end = member("424302001b00", "03000000000000000000");
  const std::string plain = packed_by("gzip", "c\n");
  EXPECT_EQ(unpacked(block + block + end), "a\nb\na\nb\n");
  EXPECT_EQ(unpacked(block + end + plain + block + end + std::string(9, '\0')), "a\nb\nc\na\nb\n");
  // These letters are within the data of another field.
  EXPECT_EQ(unpacked(member("5241040042430200", kTwoLines)), "a\nb\n");
  const std::vector<std::string> cuts{block,
                                      block + block,
                                      block + end + block,
                                      plain + block,
                                      block + plain + end,
                                      block + std::string(9, '\0'),
                                      member("5241010000424302002400", kTwoLines)};
  for (const std::string& cut : cuts) expect_no_unpacking(cut, "cut short: it is BGZF");
}

TEST(Archives, ThatNeedADictionaryAreNotCalledDamaged) {
  // A frame of one byte whose header names the dictionary 7.
  expect_no_unpacking(text_of(from_hex("28b52ffd21070109000061")),
                      "the zstd data needs a dictionary");
}

}  // namespace
}  // namespace vkmr::test
