#include <algorithm>
#include <random>

#include "base/format.hpp"
#include "formats/state.hpp"
#include "formats/state_file.hpp"
#include "hash/sha256/hasher.hpp"
#include "job/run/states.hpp"
#include "proof/golden.hpp"
#include "proof/trees.hpp"
#include "schemes/table.hpp"
#include "support/oracle.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

NamedState shard(const Digests& leaves, std::size_t begin, std::size_t end,
                 SchemeId scheme = SchemeId::bitcoin, Encoding encoding = Encoding::text) {
  CompactRange range(scheme_of(scheme), begin);
  for (std::size_t i = begin; i < end; ++i) range.append(0, leaves.at(i));
  return {formatted("{}-{}", begin, end),
          {range, {.scheme = &range.scheme(), .encoding = encoding}}};
}

std::string parsing(std::string_view text) {
  return outcome([&] { parse_state(text); });
}

/// The golden state with one change, and a checksum that fits.
std::string forged_state(std::string_view old_part, std::string_view new_part) {
  const std::string body = replaced(
      std::string(golden::kState.substr(0, golden::kState.find("checksum"))), old_part, new_part);
  return body + "checksum " + format_digest(oracle::sha256(body));
}

TEST(State, VersionThreeStaysAsItIs) {
  SavedState state = shard(lettered_leaves(SchemeId::bitcoin, "abcc"), 0, 4).state;
  state.spec.chunk_size = 2;
  state.ends_in_short_chunk = true;
  const std::string body = formatted(
      "vkmr-state 3\noptions scheme=bitcoin chunk-size=2\nbegin 0\nend 4\nmutated true\n"
      "tail equal\nlast unfinished\nsubtree {}\n",
      golden::kBitcoinRoot);
  const std::string text = formatted("{}checksum {}\n", body, format_digest(oracle::sha256(body)));
  EXPECT_EQ(format_state(state), text);
  EXPECT_EQ(format_state(parse_state(text)), text);
}

TEST(State, VersionOneIsRead) {
  for (const std::string& text :
       {std::string(golden::kState), as_saved_on_windows(golden::kState)}) {
    EXPECT_EQ(format_digest(parse_state(text).range.root()), golden::kBitcoinRoot);
  }
}

TEST(State, KeepsEverythingOfEveryRange) {
  for (const SchemeId scheme : kStreamingSchemes) {
    const Digests leaves = lettered_leaves(scheme, "abcdeeghijklmnopq");
    for (std::size_t end = 0; end <= leaves.size(); ++end) {
      for (std::size_t begin = 0; begin <= end; ++begin) {
        SavedState saved = shard(leaves, begin, end, scheme).state;
        saved.knows_options = begin % 2 == 0;
        const SavedState read = parse_state(format_state(saved));
        ASSERT_TRUE(read.range == saved.range && read.spec == saved.spec &&
                    read.knows_options == saved.knows_options &&
                    read.range.ends_in_equal_pair() == saved.range.ends_in_equal_pair())
            << begin << " to " << end;
      }
    }
  }
}

TEST(State, TheLargestFitsTheLimit) {
  const CompactRange range(rfc6962_scheme(), 1, kMaxLeaves, numbered_leaves(SchemeId::rfc6962, 124),
                           false);
  EXPECT_TRUE(parse_state(format_state({range, {.scheme = &rfc6962_scheme()}})).range == range);
}

TEST(State, RefusesEveryChangedByteAndEveryCut) {
  for (std::size_t at = 0; at + 1 < golden::kState.size(); ++at) {
    std::string changed(golden::kState);
    changed[at] ^= 1;
    ASSERT_THAT(parsing(changed), StartsWith("2 ")) << at;
    ASSERT_THAT(parsing(golden::kState.substr(0, at)), StartsWith("2 ")) << at;
  }
}

TEST(State, NamesWhatIsWrong) {
  const std::string good(golden::kState);
  EXPECT_EQ(parsing("a\nb\n"), "2 not a vkmr state");
  EXPECT_THAT(parsing("vkmr-state 4\nanything"), HasSubstr("use a newer vkmr"));
  EXPECT_EQ(parsing(replaced(good, "end 3", "end 5")),
            "2 damaged state: the checksum does not match");
  EXPECT_EQ(parsing(good + good), "2 damaged state: text follows the checksum");
  EXPECT_THAT(parsing(good + std::string(kMaxStateSize, ' ')), HasSubstr("the limit is 2 MiB"));
  EXPECT_EQ(parsing(forged_state("end 3", "end 5")), "ok");
  EXPECT_THAT(parsing(forged_state("state 1", "state 2")), HasSubstr("'last' is not"));
  EXPECT_THAT(parsing(forged_state("end 3", "end 7")), HasSubstr("do not cover"));
  EXPECT_THAT(parsing(forged_state("begin 0", "begin 4")), HasSubstr("do not cover"));
  EXPECT_THAT(parsing(forged_state("end 3", "end 18446744073709551615")), HasSubstr("at most"));
  EXPECT_THAT(parsing(forged_state("end 3", "end -3")), HasSubstr("not a number"));
  EXPECT_THAT(parsing(forged_state("bitcoin", "blake3")), HasSubstr("unknown scheme 'blake3'"));
  EXPECT_THAT(parsing(forged_state("false", "maybe")), HasSubstr("not true or false"));
  EXPECT_THAT(parsing(forged_state("order digest\n", "")), HasSubstr("expected 'order'"));
}

TEST(State, FilesAreNamedInErrors) {
  const Shell folder;
  const std::string path = folder.path("state").string();
  const SavedState state = parse_state(golden::kState);

  EXPECT_TRUE(StateFile(path, [] {}).save(state, [] {}));
  EXPECT_TRUE(parse_state(folder.read("state")).range == state.range);
  EXPECT_THAT(outcome([&] { StateFile(path + "/below", [] {}).check_writable(state); }),
              StartsWith("2 " + path));
}

TEST(State, AFileThatAppearsDuringARunIsLookedAtBeforeItIsReplaced) {
  const Shell folder;
  StateFile file(folder.path("new").string(), [] {});
  folder.write("new", "data");
  EXPECT_FALSE(file.save(parse_state(golden::kState), [] { ADD_FAILURE() << "announced"; }));
  EXPECT_THAT(outcome([&] { file.lock(); }), HasSubstr("it is not a vkmr state"));
  EXPECT_EQ(folder.read("new"), "data");
}

TEST(Merge, TakesShardsInAnyOrder) {
  std::mt19937 random(5);
  for (const SchemeId scheme : kStreamingSchemes) {
    for (std::size_t size = 1; size <= 70; ++size) {
      const Digests leaves = numbered_leaves(scheme, size);
      std::vector<NamedState> shards;
      for (std::size_t begin = 0; begin < size; begin = shards.back().state.range.end()) {
        shards.push_back(
            shard(leaves, begin, std::min<std::size_t>(size, begin + random() % 12), scheme));
      }
      std::shuffle(shards.begin(), shards.end(), random);
      ASSERT_EQ(merge_states(shards).range.root(), oracle::root(scheme, leaves));
    }
  }
}

TEST(Merge, FindsEqualSiblingsAcrossABorder) {
  const Digests leaves = lettered_leaves(SchemeId::bitcoin, "abcc");
  EXPECT_TRUE(merge_states({shard(leaves, 3, 4), shard(leaves, 0, 3)}).range.mutated());
}

TEST(Merge, NamesTheStatesThatDoNotFit) {
  const Digests leaves = numbered_leaves(SchemeId::bitcoin, 9);
  const auto merging = [&](const NamedState& second) {
    return outcome([&] { merge_states({second, shard(leaves, 0, 4)}); });
  };
  EXPECT_EQ(merging(shard(leaves, 6, 9)),
            "2 gap between 0-4 and 6-9: no state has the 2 records from index 4");
  EXPECT_THAT(merging(shard(leaves, 3, 9)), StartsWith("2 overlap between 0-4 and 3-9"));
  EXPECT_THAT(merging(shard(leaves, 0, 4)), StartsWith("2 overlap"));
  EXPECT_THAT(merging(shard(leaves, 4, 9, SchemeId::rfc6962)), StartsWith("2 mixed schemes"));
  EXPECT_THAT(merging(shard(leaves, 4, 9, SchemeId::bitcoin, Encoding::txid)),
              StartsWith("2 mixed options"));
}

}  // namespace
}  // namespace vkmr::test
