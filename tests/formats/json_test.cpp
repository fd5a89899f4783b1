// The JSON reader, and the limits of each format that uses it.

#include "base/json.hpp"

#include "formats/block_text.hpp"
#include "formats/openzeppelin_dump.hpp"
#include "formats/proof_formats.hpp"
#include "input/hash_list.hpp"
#include "proof/trees.hpp"
#include "support/pieces.hpp"

namespace vkmr::test {
namespace {

TEST(JsonReaders, GiveTheSameValuesWhereverTheTextIsCut) {
  const std::string digits(78, '9');
  const std::string text =
      formatted(R"({{"a": [{},-1.5e3,true,"\ud83c\udf33\n\u0000"], "b":{{"c":[null,{{}}]}}}})"
                "\n12345",
                digits);
  for (std::size_t piece = 1; piece <= text.size(); ++piece) {
    Pieces source(text, piece);
    JsonReader json([&](MutableBytes into) { return source.read(into); }, {});
    ASSERT_TRUE(json.enter('{') && json.next() && json.name() == "a" && json.enter('['));
    std::vector<std::string> found;
    while (json.next()) found.emplace_back(json.read().text());
    ASSERT_THAT(found, ::testing::ElementsAre(digits, "-1.5e3", "true",
                                              std::string("\xf0\x9f\x8c\xb3\n\0", 6)));
    ASSERT_TRUE(json.next() && json.name() == "b");
    json.skip();
    ASSERT_FALSE(json.next());
    ASSERT_EQ(json.read().number(), 12345U);
    ASSERT_EQ(json.line(), 2U);
    ASSERT_EQ(json.peek(), std::nullopt);
  }
}

TEST(JsonReaders, RefuseTheSameWhetherTheyHoldOrSkip) {
  for (const std::string& text : std::vector<std::string>{
           "", "[1,]", "[,1]", "[1 2]", "[1}", "[01]", "{1:2}", R"({"a" 2})", R"({"a":2,})", "[[]",
           "[]]", "['a']", "[0x1]", "\"a\nb\"", R"("\ud83c")", std::string("[1]\0", 4),
           formatted("\"{:40}\x1b\"", ""),
           std::string(kMaxJsonDepth + 1, '[') + std::string(kMaxJsonDepth + 1, ']')}) {
    EXPECT_THAT(outcome([&] { Json::parse(text); }), StartsWith("2 ")) << text;
    JsonReader json(text, {});
    EXPECT_THAT(outcome([&] { json.skip(), json.finish(); }), StartsWith("2 ")) << text;
  }
}

/// Each kind of long value must be refused for its size, before its missing end is noticed.
void expect_limits(const std::string& start, std::size_t limit,
                   const std::function<void(std::unique_ptr<ByteSource>)>& read) {
  for (const auto& [opening, filler] :
       {std::pair("\"", 'a'), std::pair("{\"", 'a'), std::pair("0.", '0'), std::pair("", '[')}) {
    const std::string text = (start + opening).append(limit + 200 * kKiB, filler);
    EXPECT_THAT(
        outcome([&] { read(std::make_unique<Pieces>(text, 64 * kKiB)); }),
        AllOf(StartsWith("2 "), HasSubstr(filler == '[' ? "the limit is 32 levels"
                                                        : "the limit is " + format_size(limit))))
        << start << opening;
  }
}

TEST(JsonReaders, RefuseLongValuesAtTheirLimit) {
  expect_limits(R"({"path":)", 8 * kMiB, [](auto source) { read_proofs(*source, nullptr); });
  expect_limits("[", kLongestHashLine,
                [](auto source) { ByteStream(lines_of_hash_array(std::move(source))).peek(); });
  for (const char* start : {R"({"other":)", R"({"values":[{"value":)"}) {
    expect_limits(start, 8 * kMiB, [](auto source) {
      ByteStream stream(std::move(source));
      const Dump dump(stream);
    });
  }
  Pieces block(R"({"tx":[{"hex":")", 64 * kKiB, std::string(4096, '0'));
  EXPECT_THAT(outcome([&] { read_block_summary(block); }), HasSubstr("the limit is 32 MiB"));
  EXPECT_LT(block.given(), 33 * kMiB);
}

}  // namespace
}  // namespace vkmr::test
