#include <random>
#include "job/operations_fixture.hpp"

namespace vkmr::test {
namespace {

using Resuming = Operations;

TEST_F(Resuming, SkippingSavedRecordsFindsEveryEditAmongThem) {
  std::mt19937 random(7);
  for (int round = 0; round < 60; ++round) {
    const auto below = [&](std::size_t end) { return random() % end; };
    const auto saved = static_cast<int>(1 + below(40));
    const std::uint64_t first = round % 3 == 0 ? below(20) : 0;
    Records records = numbers(1, saved + static_cast<int>(below(40)));
    DataRequest request = data("grown");
    request.resume = {save("state", numbers(1, saved), "", first), /*skips_saved=*/true};
    request.outputs.state = path("state");
    const std::string before = folder_.read("state");

    Records edited = records;
    edited[below(static_cast<std::size_t>(saved))] = "edited";
    write("grown", lines_of(edited));
    ASSERT_THAT(find_root(request),
                ::testing::AllOf(StartsWith("1 "), HasSubstr("does not begin with")));
    ASSERT_EQ(folder_.read("state"), before);

    write("grown", lines_of(records));
    ASSERT_EQ(find_root(request), first == 0 ? root_of(records) : "shard");
    save("whole", records, "", first);
    ASSERT_EQ(folder_.read("state"), folder_.read("whole"));
  }
}

TEST_F(Resuming, StatesAndTreesSupplyTheirOptionsAndRefuseOthers) {
  for (const char* name : {"state", "tree"}) {
    write("more", "63\n");
    DataRequest request = data("more");
    request.resume = {save(name, {"61", "62"}, "input=hex")};
    EXPECT_EQ(find_root(request), root_of(kAbc));
    for (const char* other : {"input=text", "exact", "nul", "scheme=rfc6962", "recursive"}) {
      request.inputs.spec = given(other);
      EXPECT_THAT(find_root(request), StartsWith("2 " + path(name))) << other;
    }
  }
}

TEST_F(Resuming, NeedsToBeToldOfAHeader) {
  write("more", "c\n");
  DataRequest request = data("more");
  request.resume = {save("state", {"id", "a", "b"}, "header=1")};
  EXPECT_THAT(find_root(request), HasSubstr("say whether the new input has one too"));
  request.inputs.spec = given("header=0");
  EXPECT_EQ(find_root(request), root_of(kAbc));
}

TEST_F(Resuming, OutputsAreSavedTogetherOrNotAtAll) {
  DataRequest request = data("abc");
  request.outputs = {save("state", {"x"}), path("tree")};
  const std::string before = folder_.read("state");
  const auto refuse = [](const RootResult&) { throw InputError("no room"); };
  EXPECT_EQ(attempt([&] { find_roots({request}, context_, refuse); }), "2 no room");
  EXPECT_EQ(folder_.read("state"), before);
  EXPECT_FALSE(exists("tree"));

  EXPECT_EQ(find_root(request), root_of(kAbc));
  EXPECT_NE(folder_.read("state"), before);
  EXPECT_TRUE(exists("tree"));
}

}  // namespace
}  // namespace vkmr::test
