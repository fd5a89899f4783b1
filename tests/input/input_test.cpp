#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engines/samples.hpp"
#include "input/hash_list.hpp"
#include "input/sniff.hpp"
#include "support/oracle.hpp"

namespace vkmr::test {
namespace {

using namespace std::string_literals;

std::optional<Suspicion> suspicion(const std::string& bytes, const Spec& format = {}) {
  ByteInput input = input_of(bytes);
  return sniff(input, format).suspicion;
}

std::string utf16(std::u16string_view text, std::endian order = std::endian::little) {
  std::string bytes;
  for (const char16_t unit : text) {
    const std::string pair{static_cast<char>(unit & 0xff), static_cast<char>(unit >> 8)};
    bytes += order == std::endian::little ? pair : std::string{pair[1], pair[0]};
  }
  return bytes;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

const std::string kSomeHash = format_digest(oracle::sha256("a"));

TEST(Suspicions, OfArchives) {
  EXPECT_EQ(suspicion("\x1f\x8b\x08"), Suspicion::gzip);
  EXPECT_EQ(suspicion("\x28\xb5\x2f\xfd"), Suspicion::zstd);
  EXPECT_EQ(suspicion("\xfd\x37zXZ"), Suspicion::xz);
  EXPECT_EQ(suspicion("BZh91AY&SY"), Suspicion::bzip2);
  EXPECT_EQ(suspicion("PK\3\4"), Suspicion::zip);
  EXPECT_EQ(suspicion("\x1f\x8b\x08", {.chunk_size = 1}), std::nullopt);
  EXPECT_EQ(suspicion("\x1f\x8b\x08", {.decompresses = true}), Suspicion::compressed_twice);
  EXPECT_EQ(suspicion("\xfd\x37zXZ", {.chunk_size = 1, .decompresses = true}), Suspicion::xz);
}

TEST(Suspicions, OfOtherSeparatorsAndOfBinary) {
  EXPECT_EQ(suspicion("a\rb\r"), Suspicion::cr_line_ends);
  EXPECT_EQ(suspicion("a\0b\0"s), Suspicion::nuls_without_lines);
  EXPECT_EQ(suspicion("./one\0./tw\xc3\xb6\0./three\0"s), Suspicion::nuls_without_lines);
  EXPECT_EQ(suspicion("one\0two\0six\0ten\0"s), Suspicion::nuls_without_lines);
  EXPECT_EQ(suspicion(utf16(u"a\r\nb\r\n"), {.nul_separated = true}), Suspicion::unmarked_utf16le);
  EXPECT_EQ(suspicion("a\nb\n", {.nul_separated = true}), Suspicion::lines_without_nuls);
  for (const std::string& bytes :
       {"A\1\r\nB\n\n\xff"s, "A\1\nB\n\xff"s, "a\rb\0c\0\0d\n"s, std::string(100, '\0'),
        random_record(100, 1), random_record(kHeadSize + 1, 2)}) {
    EXPECT_EQ(suspicion(bytes), Suspicion::binary) << excerpt(bytes);
    EXPECT_EQ(suspicion(bytes, {.exact = true}), Suspicion::binary) << excerpt(bytes);
  }
}

TEST(Suspicions, OfATileNeverLeadToNulSeparators) {
  for (const std::string& entry : {"\0\5hello"s, "\1\x2c" + std::string(300, 'x')}) {
    for (const std::size_t count : {2U, 256U})
      EXPECT_EQ(suspicion(repeated(entry, count)), Suspicion::entry_bundle);
  }
  EXPECT_EQ(suspicion("\0\2ab\0\1c"s, {.nul_separated = true}), Suspicion::entry_bundle);
}

TEST(Suspicions, OfUtf16InAnyScript) {
  for (const std::u16string_view text :
       {u"a\nb\n", u"no line end", u"\u4f60\u597d\u4e16\u754c", u"\U0001f600\U0001f600",
        u"\u043c\u0438\u0440\r\n\u0434\u0430", u"\u043c\u0438\u0440\u0443", u"\u6f22\u5b57\nabc\n",
        u"\u3053\u3093\u306b\u3061\u306f\u4e16\u754c", u"\u0e44\u0e17\u0e22\n", u"\U0001f333\n"}) {
    EXPECT_EQ(suspicion(utf16(text)), Suspicion::unmarked_utf16le) << excerpt(utf16(text));
    EXPECT_EQ(suspicion(utf16(text, std::endian::big)), Suspicion::unmarked_utf16be)
        << excerpt(utf16(text));
  }
}

TEST(Suspicions, OfJoinedFiles) {
  for (const std::string before : {"a\nb\n", "one\ntwo\nsix!\n"}) {
    for (const std::string& after :
         {utf16(u"c\r\n"), utf16(u"\ufeffc\r\n"), utf16(u"\u043c\u0438\u0440\r\n"),
          repeated(utf16(u"c\r\n"), 20000)}) {
      EXPECT_EQ(suspicion(before + after), Suspicion::appended_utf16) << excerpt(before + after);
    }
  }
  const std::string marked = formatted("{}a\n", kByteOrderMark);
  EXPECT_EQ(suspicion(marked + marked), Suspicion::inner_byte_order_mark);
  EXPECT_EQ(suspicion(utf16(u"\ufeffa\n\ufeffb\n")), Suspicion::inner_byte_order_mark);
}

TEST(Suspicions, OfListsOfHashes) {
  for (const std::string& text :
       {repeated(kSomeHash + "\n", 2000), "txid\n" + repeated("0x" + kSomeHash + "\r\n", 2),
        "[" + repeated('"' + kSomeHash + "\",", 2000), "[\"" + kSomeHash + "\"]\n"}) {
    EXPECT_EQ(suspicion(text), Suspicion::hash_list) << excerpt(text);
  }
}

TEST(Suspicions, SpareOrdinaryText) {
  for (const std::string& text :
       {""s,
        "caf\xe9\nna\xef"
        "ve\n"s,
        "caf\xe9"s, "\x1b[1mbold\x1b[0m\n"s, "1\001a\n2\001b\n"s, "BZh is no archive"s,
        formatted("{}a\n", kByteOrderMark), repeated("\xe6\xbc\xa2", kHeadSize),
        kSomeHash + "  name\n", kSomeHash + "\nand words\n"}) {
    EXPECT_EQ(suspicion(text), std::nullopt) << excerpt(text);
  }
}

TEST(HashLists, RefuseWhatHasTwoReadings) {
  // Each # stands for another hash.
  for (std::string text :
       {"#,#"s, "# #"s, "#  #"s, "#,5"s, "#  a#  b"s, "SHA256 (a) = # SHA256 (b) = #"s,
        "#  a\r#  b\r"s, "#  a\0#  b"s, "\"#"s, "\"\""s, "\" \""s, "[#,,#]"s, "[# #]"s, "[#][#]"s,
        "[#,"s, "#\n]"s, "[[#]]"s, "#  " + std::string(kLongestHashLine, 'n')}) {
    const std::string form = excerpt(text);
    for (std::size_t at = 0; (at = text.find('#')) != std::string::npos;)
      text.replace(at, 1, format_digest(oracle::sha256(text)));
    EXPECT_NE(run_reference(SchemeId::rfc6962, text, {{.encoding = Encoding::hash}}).error, "")
        << form;
  }
}

TEST(SkippedRecords, AreExactlyAsManyAsAskedFor) {
  // Enough for several threads, with lines that batches cut and lines longer than a batch.
  constexpr std::uint64_t kRecords = 600'000;
  std::string text;
  for (std::uint64_t i = 0; i < kRecords; ++i) {
    text.append(std::to_string(i))
        .append(i % 250'000 == 9 ? 300 * kKiB : 0, ' ')
        .append(i % 7 == 0 ? "\r\n\n" : "\n");
  }
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    for (const std::uint64_t count : {std::uint64_t{0}, std::uint64_t{65'537}, kRecords - 1}) {
      const auto source = source_of(text, arrival);
      ASSERT_EQ(source->skip_records(count, 2), count);
      EXPECT_EQ(text_of(source->next_record(bitcoin_scheme().hasher())->bytes),
                std::to_string(count));
    }
    EXPECT_EQ(source_of(text, arrival)->skip_records(kMaxLeaves, 2), kRecords);
    EXPECT_EQ(source_of(text, arrival, {.chunk_size = kMiB})->skip_records(kMaxLeaves, 2),
              divide_up(text.size(), kMiB));
  }
}

}  // namespace
}  // namespace vkmr::test
