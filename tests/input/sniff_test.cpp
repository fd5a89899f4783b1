#include "input/sniff.hpp"

#include <gmock/gmock.h>

namespace vkmr::test {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;

/// The cause and the hint, or nothing if the head passes.
std::string refusal_of_head(const std::string& head, const Spec& spec = {}) {
  try {
    refuse_other_kinds(head, spec);
    return "";
  } catch (const InputError& error) {
    return formatted("{}; {}", error.what(), error.hint());
  }
}

TEST(Sniffing, RefusesWhatIsNotLinesAndSaysWhatToUse) {
  for (const auto& [head, words] : std::vector<std::pair<std::string, std::string>>{
           {"\x1f\x8b\x08", "gzip data, not text; use -d"},
           {"\x28\xb5\x2f\xfd", "zstd data, not text; use -d"},
           {"\xfd\x37zXZ", "xz data, not text; unpack it"},
           {"BZh91AY&SY", "bzip2 data"},
           {"PK\3\4", "zip data"},
           {"a\rb\r", "end in CR alone"},
           {"a\0b\0"s, "-z"},
           {"a\0\n\0b\0"s, "UTF-16"},
           {"a\nb\nc\0\r\0\n\0"s, "UTF-16"}}) {
    EXPECT_THAT(refusal_of_head(head), HasSubstr(words));
    for (const Spec& spec : {Spec{.exact = true}, {.nul_separated = true}, {.chunk_size = 1}})
      EXPECT_EQ(refusal_of_head(head, spec), "") << words;
  }
  EXPECT_THAT(refusal_of_head("\x1f\x8b", {.decompresses = true}), HasSubstr("unpack it"));
}

TEST(Sniffing, PassesOrdinaryText) {
  for (const std::string& text :
       {""s, "caf\xe9\n"s, "\x1b[1mbold\x1b[0m\n"s, "1\001a\n2\001b\n"s, "BZh is no archive"s,
        "10%\r20%\r\ndone\n"s, std::string(kHeadSize - 1, 'a') + '\r'}) {
    EXPECT_EQ(refusal_of_head(text), "") << excerpt(text);
  }
}

TEST(LeafEvidences, OneRecordThatIsNoPairOfHashesIsEnough) {
  using enum LeafEvidence;
  const std::string pair(64, '\x80');
  EXPECT_EQ(leaf_evidence_in("", false, {}), none);
  EXPECT_EQ(leaf_evidence_in(pair + "\r\n\n" + pair, false, {}), may_be_nodes);
  EXPECT_EQ(leaf_evidence_in(pair + "\nx", false, {}), true_leaves);
  EXPECT_EQ(leaf_evidence_in(std::string(64, 'f'), false, {}), true_leaves);
  EXPECT_EQ(leaf_evidence_in(pair, false, {.scheme = &rfc6962_scheme()}), none);
  // What follows the head may complete a pair, or be one.
  EXPECT_EQ(leaf_evidence_in(pair + "\nx", true, {}), may_be_nodes);
  EXPECT_EQ(leaf_evidence_in("\n\n", true, {}), may_be_nodes);
  EXPECT_EQ(leaf_evidence_in(std::string(131, 'f'), true, {.encoding = Encoding::hex}),
            true_leaves);
  EXPECT_EQ(leaf_evidence_in(pair + pair, true, {.chunk_size = 64}), may_be_nodes);
  EXPECT_EQ(leaf_evidence_in(pair + pair, true, {.chunk_size = 4096}), true_leaves);
}

}  // namespace
}  // namespace vkmr::test
