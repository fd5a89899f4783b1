// Several files as one tree: joined into one run, or unpacked side by side.

#include <random>

#include "job/operations_fixture.hpp"

namespace vkmr::test {
namespace {

class JoinedParts : public Operations {
 protected:
  std::string root_of_parts(const std::vector<std::string>& names, std::string_view options) {
    DataRequest request{.inputs = {.are_joined = true, .spec = given(options)}};
    for (const std::string& name : names) request.inputs.names.push_back(path(name));
    return find_root(request, RootForm::report);
  }
};

TEST_F(JoinedParts, HaveTheRecordsOfEachPartAlone) {
  std::mt19937 random(1);
  const auto pick = [&](std::vector<std::string> choices) {
    return choices[random() % choices.size()];
  };
  for (int round = 0; round < 40; ++round) {
    Records records;
    std::vector<std::string> names;
    while (names.size() < 2 + random() % 20) {
      std::string text = pick({"", "\xef\xbb\xbf"}).append("id");
      for (auto lines = random() % 4; lines > 0; --lines) {
        records.emplace_back(random() % 30 == 0 ? 300000 : 1 + random() % 9, 'a' + random() % 26);
        text.append(pick({"\n", "\r\n", "\n\n"})).append(records.back());
      }
      // A CR at the very end is part of its record.
      const bool ends_in_cr = text.size() > 5 && round % 8 == 0 && random() % 4 == 0;
      if (ends_in_cr) records.back() += '\r';
      names.push_back(formatted("part{}", names.size()));
      write(names.back(), text.append(ends_in_cr ? "\r" : pick({"", "\n", "\r\n"})));
    }
    EXPECT_EQ(root_of_parts(names, "header=1 scheme=rfc6962"), root_of(records, SchemeId::rfc6962));
  }

  write("1", "a\n\n");
  write("2", "");
  write("3", "b");
  EXPECT_EQ(root_of_parts({"1", "2", "3", "3", "1"}, "exact"),
            root_of({"a", "", "b", "b", "a", ""}));
}

TEST_F(JoinedParts, NameTheFileAndLineOfAnError) {
  write("good", "00\n11\n");
  write("bad", "00\n\n0g\n");
  write("binary", std::string(100000, '\n') + '\0');
  EXPECT_THAT(root_of_parts({"good", "bad", "good"}, "input=hex"), HasSubstr("/bad: line 3:"));
  EXPECT_THAT(root_of_parts({"good", "binary", "good"}, ""), HasSubstr("/binary: it has a NUL"));
}

TEST_F(JoinedParts, ThatArePackedGoSideBySideAndFailInOrder) {
  // The third part has more leaves than may wait for their turn.
  ASSERT_EQ(folder_
                .run("seq 5 | gzip >1; seq 6 9000 | zstd >2; seq 9001 900000 | gzip -1 >3; "
                     "seq 900001 900003 >4; gzip </dev/null >5; head -c -9 2 >cut")
                .status,
            0);
  write("all", lines_of(numbers(1, 900003)));
  const std::string root = find_root(data("all"));
  EnginePool engines({.device = "cpu", .tuning = {.threads = 4}});
  const auto root_on_four_threads = [&](const std::vector<std::string>& names) {
    DataRequest request{.inputs = {.are_joined = true, .spec = given("decompress")}};
    for (const std::string& name : names) request.inputs.names.push_back(path(name));
    std::string found;
    said_.clear();
    find_roots({request}, Context(engines, *this),
               [&](const RootResult& result) { found = format_digest(*result.data.tree.root); });
    return found + said_;
  };
  EXPECT_EQ(root_on_four_threads({"1", "2", "5", "3", "4"}), root);
  EXPECT_EQ(root_on_four_threads({"1", "cut", "3", "missing"}),
            formatted("2 {}: the zstd data is cut short\n", path("cut")));
}

}  // namespace
}  // namespace vkmr::test
