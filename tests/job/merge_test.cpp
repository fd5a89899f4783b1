#include "job/merge.hpp"
#include "job/operations_fixture.hpp"

namespace vkmr::test {
namespace {

class Merging : public Operations {
 protected:
  std::string merged(const MergeRequest& request) {
    std::string root;
    const std::string thrown = attempt([&] {
      merge(request, *this,
            [&](const BuiltTree& tree) { root = format_digest(tree.root.value()); });
    });
    return thrown == "ok" ? root : thrown;
  }
};

TEST_F(Merging, JoinsStatesAndTreesWhoseHeadersDiffer) {
  const Records files{save("last", {"c"}, "", 2), save("tree", {"id", "a", "b"}, "header=1")};
  EXPECT_EQ(merged({.files = files, .size = 3}), root_of(kAbc));
  EXPECT_EQ(merged({.files = files, .expected = tagged(kAbc, "header=1", SchemeId::bitcoin)}),
            root_of(kAbc));
  EXPECT_THAT(merged({.files = files, .scheme = &rfc6962_scheme()}),
              HasSubstr("its scheme is bitcoin, not rfc6962"));
  EXPECT_EQ(merged({.files = {files[1]}, .size = 3}), "1 the states have 2 records, not 3");
}

TEST_F(Merging, TakesShardsInAnyOrderAndInStages) {
  const std::string a = save("a", numbers(1, 37), "", 0);
  const std::string b = save("b", numbers(38, 300), "", 37);
  const std::string c = save("c", numbers(301, 777), "", 300);
  EXPECT_EQ(merged({{c, a, b}}), root_of(numbers(1, 777)));
  merge({.files = {c, b}, .save_state = path("bc")}, *this,
        [](const BuiltTree& shard) { EXPECT_FALSE(shard.root); });
  EXPECT_EQ(merged({{path("bc"), a}}), root_of(numbers(1, 777)));

  EXPECT_THAT(merged({{a, c}}), StartsWith("2 gap between"));
  EXPECT_THAT(merged({{b, c}}), StartsWith("2 gap at the start"));
  EXPECT_THAT(merged({{a, b, path("bc")}}), StartsWith("2 overlap between"));
  EXPECT_THAT(merged({{a, save("other", kAbc, "scheme=rfc6962", 37)}}),
              StartsWith("2 mixed schemes"));
  EXPECT_THAT(merged({{write("cut", folder_.read("a").substr(0, 99)), b}}),
              HasSubstr("cut: damaged state"));
  EXPECT_THAT(merged({{path("abc")}}), HasSubstr("abc: not a vkmr state"));
}

TEST_F(Merging, HoldsTheOptionsOfATreeToTheTaggedLine) {
  EXPECT_EQ(merged({.files = {save("tree", kAbc, "exact")},
                    .expected = tagged(kAbc, "", SchemeId::bitcoin)}),
            "1 it was saved with --exact, and the tagged line was made without --exact");
}

TEST_F(Merging, AnEmptyShardHidesNoDifferenceInOptions) {
  EXPECT_THAT(
      merged({{save("0", {"a"}), save("empty", {}, "exact", 1), save("1", {"b"}, "exact", 1)}}),
      StartsWith("2 mixed options"));
  EXPECT_EQ(merged({{path("0"), path("empty"), save("1", {"b", "c"}, "", 1)}}), root_of(kAbc));
}

}  // namespace
}  // namespace vkmr::test
