// Holds the reference engine to OpenSSL and to the definitions of records.

#include <gmock/gmock.h>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "dataset/read_input.hpp"
#include "engines/reference/reference_engine.hpp"
#include "engines/samples.hpp"
#include "input/transaction.hpp"
#include "schemes/table.hpp"
#include "support/oracle.hpp"

namespace vkmr::test {
namespace {

using namespace std::string_literals;
using Records = std::vector<std::string>;
using ::testing::HasSubstr;

void expect_records(const std::string& bytes, const Spec& format, const Records& records) {
  for (const SchemeId scheme : kSchemeIds) {
    for (const Arrival arrival : {Arrival::as_file, Arrival::in_drips}) {
      const Result result = run_reference(scheme, bytes, {format, arrival});
      EXPECT_EQ(result.root, format_digest(oracle::root(scheme, records)))
          << result << " for " << ::testing::PrintToString(bytes.substr(0, 80));
      EXPECT_EQ(result.tally.records, records.size());
    }
  }
}

std::string error_of(const std::string& bytes, const Spec& format) {
  return run_reference(SchemeId::bitcoin, bytes, {format}).error;
}

std::string hex_of(const std::string& bytes) { return to_hex(bytes_of(bytes)); }

TEST(Reference, MatchesOpenSslForEveryCount) {
  const Records all = random_records(600);
  for (const SchemeId scheme : kSchemeIds) {
    const std::vector<Digest> leaves = oracle::leaves(scheme, all);
    std::string text;
    for (std::ptrdiff_t count = 1; count <= std::ssize(all); ++count) {
      text += all[static_cast<std::size_t>(count - 1)] + "\n";
      const std::vector<Digest> some(leaves.begin(), leaves.begin() + count);
      ASSERT_EQ(run_reference(scheme, text).root, format_digest(oracle::root(scheme, some)))
          << count;
    }
  }
}

TEST(Reference, MatchesOpenSslForEveryLength) {
  for (std::size_t size = 0; size <= 300; ++size) {
    expect_records(random_record(size, size) + "\n", {.exact = true}, {random_record(size, size)});
  }
  expect_records(random_record(70000, 1), {}, {random_record(70000, 1)});
}

TEST(Reference, NeedsARecordOnlyForBitcoin) {
  EXPECT_EQ(error_of("\n\r\n", {}), "no records");
  EXPECT_EQ(run_reference(SchemeId::rfc6962, "").root, format_digest(oracle::sha256("")));
}

TEST(Records, AreTheSameHoweverTheFileWasSaved) {
  const Records records{"a", "\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80"};
  for (const std::string& saved :
       {lines_of(records), lines_of(records, "\r\n"), "a\n" + records[1],
        "\n\r\n" + lines_of(records, "\n\n"), "\xef\xbb\xbf" + lines_of(records),
        "\xff\xfe\x61\0\r\0\n\0\xe9\0\xac\x20\x3d\xd8\0\xde"s,
        "\xfe\xff\0\x61\0\n\0\xe9\x20\xac\xd8\x3d\xde\0\0\n"s}) {
    expect_records(saved, {}, records);
  }
}

TEST(Records, KeepAllOtherBytes) {
  expect_records(" a \n\t\nb\1c\nd\re\r\r\n\xef\xbb\xbf\nf\r"s, {},
                 {" a ", "\t", "b\1c", "d\re\r", "\xef\xbb\xbf", "f\r"});
}

TEST(Records, LoseNothingWhenExact) {
  expect_records("a\0b\n\0"s, {.exact = true}, {"a\0b"s, "\0"s});
  expect_records(
      "\xef\xbb\xbf"
      "a\r\n\n\r\nb",
      {.exact = true},
      {"\xef\xbb\xbf"
       "a\r",
       "", "\r", "b"});
  expect_records("\xff\xfe\n", {.exact = true}, {"\xff\xfe"});
  expect_records("\n00\n", {.encoding = Encoding::hex, .exact = true}, {"", "\0"s});
}

TEST(Records, FollowTheirSeparatorHeaderOrSize) {
  expect_records("a\nb\r\0\0c"s, {.nul_separated = true}, {"a\nb\r", "c"});
  expect_records("a\0\0c\0"s, {.exact = true, .nul_separated = true}, {"a", "", "c"});
  expect_records("\xef\xbb\xbfid\r\n\r\na\r\n", {.header_lines = 2}, {"a"});
  expect_records("\xff\xfe\n\r\n\0abc"s, {.chunk_size = 4}, {"\xff\xfe\n\r", "\n\0ab"s, "c"});
}

TEST(Records, AreDecoded) {
  expect_records("cafe\n 0xCAFE\t\r\n  \n0x\n", {.encoding = Encoding::hex},
                 {"\xca\xfe", "\xca\xfe", ""});
  expect_records("YQ==\n YWI \n\nYWJj", {.encoding = Encoding::base64}, {"a", "ab", "abc"});
}

TEST(Records, CanBeReadyMadeLeaves) {
  const std::vector<Digest> leaves = oracle::leaves(SchemeId::bitcoin, {"a", "b", "c"});
  for (const Encoding encoding : {Encoding::hash, Encoding::txid}) {
    std::string text;
    for (const Digest& leaf : leaves) text += format_digest(leaf, byte_order(encoding)) + "\n";
    EXPECT_EQ(run_reference(SchemeId::bitcoin, text, {{.encoding = encoding}}).root,
              format_digest(oracle::root(SchemeId::bitcoin, leaves)));
  }
}

TEST(Records, LoseTheirWitnessOnlyForTx) {
  for (const std::size_t script_size : {0U, 252U, 253U, 65535U, 65536U}) {
    const Transaction old = transaction(1, false, script_size);
    const Transaction segwit = transaction(2, true, script_size);
    const std::string text = lines_of({hex_of(old.wire), hex_of(segwit.wire)});
    expect_records(text, {.encoding = Encoding::tx}, {old.wire, segwit.stripped});
    expect_records(text, {.encoding = Encoding::wtx}, {old.wire, segwit.wire});
  }
}

TEST(BadRecords, GiveLineAndCause) {
  EXPECT_EQ(error_of("00\n\nabc\n", {.encoding = Encoding::hex}),
            "line 3: odd number of hex digits (3)");
  EXPECT_EQ(error_of("x\n0g\n", {.encoding = Encoding::hex, .header_lines = 1}),
            "line 2: 'g' is not a hex digit");
  EXPECT_EQ(error_of("cafe", {.encoding = Encoding::txid}),
            "line 1: a hash has 32 bytes (64 hex digits), not 2");
  EXPECT_EQ(error_of("YQ==\nY*\n", {.encoding = Encoding::base64}),
            "line 2: '*' is not a base64 digit");
  EXPECT_EQ(error_of("\xff\xfe\n\0\0\xd8\x61\0"s, {}), "line 2: a UTF-16 surrogate has no partner");
  EXPECT_THAT(error_of("\xff\xfe\x61", {}), HasSubstr("ends in the middle of a character"));
  EXPECT_THAT(error_of("\xff\xfe\0\0\x61\0\0\0"s, {}), HasSubstr("UTF-32"));
}

TEST(BadRecords, IncludeEveryCutOrExtendedTransaction) {
  for (const bool has_witness : {false, true}) {
    const std::string wire = transaction(4, has_witness).wire;
    for (std::size_t size = 1; size < wire.size(); ++size) {
      ASSERT_THAT(error_of(hex_of(wire.substr(0, size)), {.encoding = Encoding::wtx}),
                  HasSubstr("line 1: malformed transaction: it ends within its"));
    }
    EXPECT_THAT(error_of(hex_of(wire + "x"), {.encoding = Encoding::tx}),
                HasSubstr("1 byte after its lock time"));
  }
}

TEST(BadRecords, IncludeTransactionsThatBitcoinRefusesToRead) {
  const std::string input = std::string(72, '0') + "00" + "00000000";
  EXPECT_THAT(error_of("02000000"
                       "0002"
                       "01" +
                           input,
                       {.encoding = Encoding::tx}),
              HasSubstr("witness flag"));
  EXPECT_THAT(error_of("02000000"
                       "0001"
                       "01" +
                           input +
                           "00"
                           "00"
                           "00000000",
                       {.encoding = Encoding::tx}),
              HasSubstr("no witness"));
  EXPECT_THAT(error_of("02000000"
                       "fd0100" +
                           input,
                       {.encoding = Encoding::tx}),
              HasSubstr("shortest form"));
  EXPECT_THAT(error_of(std::string(2 * kMaxTransactionSize + 2, '1'), {.encoding = Encoding::tx}),
              HasSubstr("at most 8 MiB"));
}

TEST(Input, KnowsWhatItDropped) {
  const auto changes = [](const std::string& bytes, const Spec& format = {}) {
    const InputChanges found = read_input(input_of(bytes), format, [](BatchSource& source) {
      make_reference_engine(bitcoin_scheme())->run(source, CompactRange(bitcoin_scheme()));
    });
    return std::vector<std::uint64_t>{found.mark.size, found.dropped_crs, found.blank_lines};
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(changes("a\nb"), ElementsAre(0, 0, 0));
  EXPECT_THAT(changes("h\na\n", {.header_lines = 1}), ElementsAre(0, 0, 0));
  EXPECT_THAT(changes("\xef\xbb\xbfz\r\n\r\n"), ElementsAre(3, 2, 1));
  EXPECT_THAT(changes("\xff\xfe\n\0"s), ElementsAre(2, 0, 1));
}

}  // namespace
}  // namespace vkmr::test
