#include "job/check.hpp"
#include "job/count.hpp"
#include "job/operations_fixture.hpp"

namespace vkmr::test {
namespace {

using Checking = Operations;

TEST_F(Checking, GivesEachLineItsVerdictInOrder) {
  const std::string root = root_of(kAbc) + "  ";
  const std::string list =
      write("list",
            lines_of({root + path("abc"), root + write("other", "x\n"), "nonsense",
                      root + path("missing"), root + write("longer", "a\nb\nc\nc\n"),
                      root + write("empty", ""), root + write("binary", std::string("a\0\n", 3))}));
  std::vector<Verdict> verdicts;
  const auto keep = [&](const Dataset&, Verdict verdict) { verdicts.push_back(verdict); };
  const CheckResult result = check_list({list}, context_, keep);
  using enum Verdict;
  EXPECT_EQ(verdicts, (std::vector{ok, mismatch, unreadable, mismatch, mismatch, unreadable}));
  EXPECT_EQ(result.bad_lines, 1U);
  EXPECT_EQ(result.failure(), ErrorKind::bad_input);
  EXPECT_THAT(said_, HasSubstr("list: line 3: expected"));

  verdicts.clear();
  EXPECT_EQ(check_list({list, given("scheme=bitcoin"), true}, context_, keep).missing, 1U);
  EXPECT_EQ(verdicts, (std::vector{ok, mismatch, ok, mismatch, unreadable}));
}

TEST_F(Checking, AddressesAreHashedAsTextOnlyIfATagSaysSo) {
  const Records records{"0X" + std::string(40, '1') + ":5"};
  write("text", lines_of(records));
  EXPECT_THAT(find_root(data("text", "scheme=keccak")), HasSubstr("it has addresses"));
  DataRequest request = data("text");
  request.expected = tagged(records, "scheme=keccak", SchemeId::keccak);
  EXPECT_EQ(find_root(request), root_of(records, SchemeId::keccak));
}

TEST_F(Checking, ALineThatWillBeRefusedGetsAWarning) {
  write("pair", std::string(64, '\x81'));
  EXPECT_EQ(find_root(data("pair")), root_of({std::string(64, '\x81')}));
  EXPECT_THAT(said_, HasSubstr("--check will refuse this line"));
}

TEST_F(Checking, AListThatChecksNothingFails) {
  const auto ignore = [](const Dataset&, Verdict) {};
  EXPECT_EQ(check_list({write("list", "# only this\n")}, context_, ignore).failure(),
            ErrorKind::bad_input);
  EXPECT_EQ(check_list({path("missing")}, context_, ignore).failure(), ErrorKind::bad_input);
}

TEST_F(Checking, CountingGoesOnAfterABadFileAndNotesWhatItDrops) {
  std::vector<std::uint64_t> counts;
  const Failure failure =
      count_inputs({{path("abc"), path("missing"), write("spaced", "a\n\n")}}, context_,
                   [&](const Dataset&, std::uint64_t count) { counts.push_back(count); });
  EXPECT_EQ(failure, ErrorKind::bad_input);
  EXPECT_EQ(counts, (std::vector<std::uint64_t>{3, 1}));
  EXPECT_THAT(said_, ::testing::ContainsRegex(
                         "missing: cannot open.*\nnote: .*spaced: dropped 1 blank line"));
}

}  // namespace
}  // namespace vkmr::test
