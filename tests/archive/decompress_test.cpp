#include "archive/decompress.hpp"

#include <gmock/gmock.h>

#include "archive/decoder.hpp"
#include "base/error.hpp"
#include "base/hex.hpp"
#include "engines/samples.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

std::string unpacked(std::string_view archive, unsigned threads = 3) {
  ByteInput input(memory_storage(bytes_of(archive)));
  decompress_if_compressed(input, threads);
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

TEST(Archives, InGzipMayArriveByteByByte) {
  // This header has an extra field, a name, a comment and its own checksum.
  const std::vector<std::uint8_t> member =
      from_hex("1f8b081e0000000000ff04005241000061006200f7ec4be44ae20200972a571804000000");
  const std::unique_ptr<Decoder> decoder = make_gzip_decoder();
  std::string text;
  std::array<std::uint8_t, 64> room{};
  for (int copy = 0; copy < 2; ++copy) {
    for (std::size_t at = 0; at < member.size(); ++at) {
      const auto [taken, written] = decoder->decode({&member[at], 1}, room);
      ASSERT_EQ(taken, 1U);
      text += text_of(Bytes(room).first(written));
      EXPECT_EQ(decoder->may_end(), at + 1 == member.size());
    }
  }
  EXPECT_EQ(text, "a\nb\na\nb\n");
}

/// Writes its input as BGZF, in blocks of many sizes, some of them empty.
constexpr const char* kBgzfWriter = R"(python3 -c '
import random, struct, sys, zlib
random.seed(1)
def block(data):
    packed = zlib.compress(data, 1)[2:-4]
    head = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(packed) + 25)
    sys.stdout.buffer.write(head + packed + struct.pack("<II", zlib.crc32(data), len(data)))
while data := sys.stdin.buffer.read(random.choice([1, 999, 65280, 65280])):
    block(data)
    if random.random() < 0.1: block(b"")
block(b"")')";

TEST(Archives, InBgzfGiveTheSameOnSeveralThreads) {
  const std::string text = random_record(2 * kMiB, 1) + std::string(3 * kMiB, 'y');
  const std::string whole = packed_by(kBgzfWriter, text);
  ASSERT_GT(whole.size(), kMiB);
  for (const unsigned threads : {1U, 2U, 5U}) EXPECT_TRUE(unpacked(whole, threads) == text);
  EXPECT_TRUE(unpacked(whole + packed_by("gzip", "c") + whole) == text + "c" + text);

  constexpr std::size_t kEndBlock = 28;
  const std::string last_block = packed_by(kBgzfWriter, "x");
  expect_no_unpacking(whole + last_block.substr(0, last_block.size() - kEndBlock), "it is BGZF");
  for (const std::size_t at : {whole.size() / 3, whole.size() / 2}) {
    expect_no_unpacking(whole.substr(0, at), "cut short");
    std::string damaged = whole;
    damaged[at] ^= 4;
    expect_no_unpacking(damaged, "the gzip data is damaged");
  }
}

}  // namespace
}  // namespace vkmr::test
