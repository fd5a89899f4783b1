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
  EXPECT_THAT(merged({.files = files, .scheme = &rfc6962_scheme()}), StartsWith("2 the scheme"));
  EXPECT_EQ(merged({.files = {files[1]}, .size = 3}), "1 the states have 2 records, not 3");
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
