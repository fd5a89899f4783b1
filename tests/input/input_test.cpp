#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engines/samples.hpp"
#include "input/hash_list.hpp"
#include "support/oracle.hpp"

namespace vkmr::test {
namespace {

using namespace std::string_literals;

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
  // This fills many batches, with lines that batches cut and lines longer than a batch.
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
      ASSERT_EQ(source->skip_records(count), count);
      EXPECT_EQ(text_of(source->next_record(bitcoin_scheme().hasher())->bytes),
                std::to_string(count));
    }
    EXPECT_EQ(source_of(text, arrival)->skip_records(kMaxLeaves), kRecords);
    EXPECT_EQ(source_of(text, arrival, {.chunk_size = kMiB})->skip_records(kMaxLeaves),
              divide_up(text.size(), kMiB));
  }
}

}  // namespace
}  // namespace vkmr::test
