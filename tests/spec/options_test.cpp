#include "spec/options.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "spec/given_spec.hpp"

namespace vkmr::test {
namespace {

/// From words such as "scheme=keccak sort", in any order, as a user would name the options.
GivenSpec given_words(std::string_view words) {
  GivenSpec given;
  for (const std::string& word : split(words, " ")) {
    const std::size_t equals = word.find('=');
    if (word.empty()) continue;
    given.set(word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1));
  }
  return given;
}

Spec spec_given(std::string_view words) { return given_words(words).with_defaults(); }

/// The message of the InputError, or nothing if there is none.
template <class Action>
std::string spec_refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

/// Every way to name one option, with a sample value where there is no list of choices.
std::vector<std::string> every_option_word() {
  const std::map<std::string_view, std::string_view> samples{
      {"header", "2"},       {"chunk-size", "4K"}, {"types", "uint[2],int8"}, {"salt", "0xAB"},
      {"columns", "A(1),2"}, {"decimals", "18"},   {"exclude", "(%)*"}};
  std::vector<std::string> words;
  for (const SpecOption& option : spec_options()) {
    if (option.choices != nullptr) {
      for (const std::string_view choice : option.choices())
        words.push_back(formatted("{}={}", option.word, choice));
    } else {
      words.push_back(option.placeholder.empty()
                          ? std::string(option.word)
                          : formatted("{}={}", option.word, samples.at(option.word)));
    }
  }
  return words;
}

TEST(SpecOptions, HaveDistinctNamesAndReferOnlyToEachOther) {
  std::set<std::string> names;
  for (const SpecOption& option : spec_options()) {
    SCOPED_TRACE(option.word);
    EXPECT_EQ(&spec_option(option.word), &option);
    for (const std::string& flag : split(option.flags, ",")) EXPECT_TRUE(names.insert(flag).second);
    for (const std::string& word : split(formatted("{} {}", option.excludes, option.needs), " ")) {
      if (word.empty()) continue;
      EXPECT_NE(&spec_option(word), &option);
    }
  }
}

TEST(SpecWords, BringBackEveryPairOfOptionsInEveryScheme) {
  const std::vector<std::string> words = every_option_word();
  std::set<std::string_view> stored;
  for (const Scheme* scheme : all_schemes()) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const std::string named = formatted("scheme={} {} {}", scheme->name, words[i], words[j]);
        Spec spec;
        if (!spec_refusal([&] { spec = spec_given(named); }).empty()) continue;
        EXPECT_TRUE(parse_spec_words(spec_words(spec)) == spec) << named;
        EXPECT_TRUE(GivenSpec(spec).with_defaults() == spec) << named;
        for (const SpecOption& option : spec_options()) {
          if (option.value_in(spec)) stored.insert(option.word);
        }
      }
    }
  }
  EXPECT_EQ(stored.size(), spec_options().size());
}

TEST(SpecWords, MeanWhatTheyDidInRelease110) {
  const std::vector<std::pair<std::string_view, Spec>> cases{
      {"scheme=bitcoin", {}},
      {"scheme=bitcoin input=txid", {.encoding = Encoding::txid}},
      {"scheme=bitcoin chunk-size=5", {.chunk_size = 5}},
      {"scheme=bitcoin recursive", {.lists_folders = true, .links = Links::skip}},
      {"scheme=rfc6962 input=hex header=1 exact nul decompress",
       {.scheme = &rfc6962_scheme(),
        .encoding = Encoding::hex,
        .exact = true,
        .nul_separated = true,
        .header_lines = 1,
        .decompresses = true}},
      {"scheme=keccak header=1 types=address,uint256 sort",
       {.scheme = &keccak_scheme(),
        .header_lines = 1,
        .types = "address,uint256",
        .sorts_leaves = true}},
      {"scheme=openzeppelin input=hash no-sort",
       {.scheme = &openzeppelin_scheme(), .encoding = Encoding::hash, .sorts_leaves = false}},
  };
  for (const auto& [words, spec] : cases) {
    EXPECT_TRUE(parse_spec_words(words) == spec) << words;
    EXPECT_EQ(spec_words(spec), words);
  }
  EXPECT_EQ(spec_words(spec_given("recursive")), "scheme=bitcoin recursive links=follow");
}

TEST(SpecWords, HaveOnlyOneSpelling) {
  for (const char* rest :
       {" ", "  exact", " exact exact", " nul exact", " exact=1", " exact=", " input=text",
        " header=0", " header=01", " header", " chunk-size=4K", " chunk-size=0", " scheme=keccak",
        " types=uint", " links=follow", " recursive links=skip", " salt=00", " chunk-size=4 nul"}) {
    EXPECT_THROW(parse_spec_words(formatted("scheme=keccak{}", rest)), InputError) << rest;
  }
  for (const char* words : {"", "exact", "scheme=", "scheme=sha1"})
    EXPECT_THROW(parse_spec_words(words), InputError) << words;
}

TEST(GivenSpecs, NameTheOptionsThatClash) {
  const std::vector<std::pair<std::string_view, std::string>> cases{
      {"chunk-size=4 input=hex", "--chunk-size cannot go with --input"},
      {"header=1 chunk-size=4", "--chunk-size cannot go with --header"},
      {"chunk-size=4 nul", "--chunk-size cannot go with -z"},
      {"recursive decompress", "-r cannot go with -d"},
      {"recursive chunk-size=4 scheme=bitcoin", "needs --scheme rfc6962"},
      {"scheme=keccak types=bool exact", "--types cannot go with --exact"},
      {"scheme=keccak sort no-sort", "--sort cannot go with --no-sort"},
      {"scheme=keccak no-sort sort", "--sort cannot go with --no-sort"},
      {"types=bool", "--types needs --scheme"},
      {"scheme=rfc6962 sort", "need --scheme openzeppelin or keccak"},
      {"scheme=rfc6962 input=txid", "need --scheme bitcoin"},
      {"input=block header=1", "has no lines"},
      {"delimiter=tab", "--delimiter needs --types"},
      {"links=skip", "--links needs -r"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT(spec_refusal([&] { spec_given(one.first); }), testing::HasSubstr(one.second))
        << one.first;
  }
}

TEST(GivenSpecs, ContinueWithTheSavedOptions) {
  const Spec chunks = spec_given("scheme=rfc6962 chunk-size=4096");
  for (const char* words : {"", "scheme=rfc6962", "chunk-size=4K"})
    EXPECT_TRUE(given_words(words).continuing(chunks) == chunks) << words;

  // These options say how one input is laid out, and not what a record is.
  const Spec rows = spec_given("scheme=keccak header=1 types=bool delimiter=tab");
  EXPECT_EQ(spec_words(given_words("header=0 delimiter=; decompress").continuing(rows)),
            "scheme=keccak types=bool delimiter=semicolon decompress");
}

TEST(GivenSpecs, DoNotContinueWithOtherRecords) {
  struct Case {
    std::string_view saved;
    std::string_view given;
    std::string_view message;
  };
  for (const Case& one : std::vector<Case>{
           {"scheme=rfc6962", "scheme=bitcoin", "its scheme is rfc6962, not bitcoin"},
           {"chunk-size=4K", "chunk-size=1K",
            "it was saved with --chunk-size 4096, not with --chunk-size 1024"},
           {"input=hex", "input=text", "it was saved with --input hex, not with --input text"},
           {"", "exact", "it was saved without --exact, not with --exact"},
           {"", "nul", "it was saved without -z, not with -z"},
           {"scheme=keccak", "sort", "it was saved without --sort, not with --sort"},
           {"recursive links=skip", "links=follow",
            "it was saved with --links skip, not with --links follow"},
           {"chunk-size=4K", "header=1", "--chunk-size cannot go with --header"},
       }) {
    const Spec saved = spec_given(one.saved);
    EXPECT_EQ(spec_refusal([&] { std::ignore = given_words(one.given).continuing(saved); }),
              one.message);
  }
}

}  // namespace
}  // namespace vkmr::test
