#include "job/audit.hpp"
#include "job/operations_fixture.hpp"
#include "job/prove.hpp"
#include "support/small_log.hpp"

namespace vkmr::test {
namespace {

class Auditing : public Operations {
 protected:
  /// The size and root that have passed, or the failure.
  std::string audited(const Records& entries, AuditRequest request = {}) {
    request.log = write_small_log(folder_, entries);
    std::string passed;
    const std::string thrown = attempt([&] {
      audit(request, context_, [&](const PassedCheckpoint& checkpoint) {
        passed = formatted("{} {}", checkpoint.size, format_digest(checkpoint.root));
      });
    });
    return thrown == "ok" ? passed : thrown;
  }
};

TEST_F(Auditing, FollowsALogAndKeepsItsStateThroughAForkOrARollback) {
  EXPECT_EQ(audited(numbers(1, 300), {.save_state = path("state")}),
            "300 " + root_of(numbers(1, 300), SchemeId::rfc6962));
  EXPECT_THAT(said_, HasSubstr("were not checked"));
  const AuditRequest follow{.resume = path("state"), .save_state = path("state")};
  EXPECT_THAT(audited(numbers(1, 400), follow), StartsWith("400 "));

  const std::string before = folder_.read("state");
  EXPECT_THAT(audited(numbers(1, 399), follow),
              ::testing::MatchesRegex("1 .*the log has shrunk.*"));
  EXPECT_THAT(audited(numbers(2, 500), follow),
              ::testing::MatchesRegex("1 .*the log has forked.*"));
  EXPECT_EQ(folder_.read("state"), before);
}

TEST_F(Auditing, SharesItsStatesWithRunsOverTheSameRecords) {
  const std::string state = save("state", numbers(1, 10), "scheme=rfc6962 exact");
  EXPECT_THAT(audited(numbers(1, 300), {.resume = state, .save_state = state}), StartsWith("300 "));
  write("more", "333031\n");
  DataRequest request = data("more", "input=hex");
  request.resume = {state};
  EXPECT_EQ(find_root(request), root_of(numbers(1, 301), SchemeId::rfc6962));
  EXPECT_THAT(audited(numbers(1, 300), {.resume = save("other", kAbc)}),
              HasSubstr("its scheme is bitcoin"));
}

}  // namespace
}  // namespace vkmr::test
