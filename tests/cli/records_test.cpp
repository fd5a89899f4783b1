#include "base/base64.hpp"
#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

// The ways to say which records are proved, and what verify reports.
using GivenRecords = Commands;

TEST_F(GivenRecords, AFileIsOneRecordByteForByte) {
  ok(R"(printf 'mod v1\nmod v1/go.mod\n' >record; { echo eA==; base64 record; } >log;
        vkmr prove --input base64 --record-file record log >proof)");
  const std::string verify =
      "vkmr verify proof --root " + hex_root(SchemeId::bitcoin, {"x", "mod v1\nmod v1/go.mod\n"});
  ok(verify + " --record-file - <record");
  fails(verify + " --record \"$(cat record)\"", 1,
        "with an LF at its end; a shell strips that, so use --record-file");
  fails("echo >>record; " + verify + " --record-file record", 1, "without the line end at its end");
  fails("vkmr prove --record-file - <abc", 2, "cannot hold both");
  fails("vkmr prove --record-file /dev/zero abc", 2, "the limit is 256 MiB");
}

TEST_F(GivenRecords, ACrThatIsTheOnlyDifferenceIsNamed) {
  const std::string hint = "but the tree has the record without the CR at its end";
  fails(R"(vkmr prove --record $'b\r' abc)", 2, hint);
  fails(R"(vkmr prove --index 1 abc | vkmr verify --root $ROOT --record $'b\r')", 1, hint);
  fails(R"(printf 'b\r\n' | vkmr prove --exact --record b)", 2, "with a CR at its end");
  EXPECT_THAT(run(R"(vkmr prove --record $'x\r' abc)").err,
              ::testing::Not(::testing::HasSubstr("CR")));
}

TEST_F(GivenRecords, ListsGiveTheirProofsInOrder) {
  const std::string expected =
      ok("seq 0 2999 >data; seq 2999 -2 0 >list; vkmr prove --index $(paste -sd, list) data");
  for (const char* options :
       {"--indexes-from list", "--records-from list", "--records-from - --device vulkan <list",
        R"(--indexes-from <(printf '\357\273\277'; sed 's/$/,\r\n/' list))"}) {
    EXPECT_TRUE(ok(formatted("vkmr prove data {}", options)) == expected) << options;
  }
  fails("strm b '' x y | vkmr prove --records-from - abc", 2,
        "line 3: the record is not among the 3 records read, nor 1 other");
  fails("strm 1 -2 | vkmr prove --indexes-from - abc", 2, "line 2: '-2' is not an index");
  fails("vkmr prove --indexes-from /dev/null abc", 2, "lists no index");
  fails("vkmr prove --records-from /dev/null abc", 2, "lists no record");
}

TEST_F(GivenRecords, VerifyReportsEachProofInJson) {
  const Outcome outcome = run(
      "vkmr prove --all abc | sed '2s/\"index\":1/\"index\":5/' | vkmr verify --json --root $ROOT");
  EXPECT_EQ(outcome.status, 1);
  const auto holds = [](int index, std::string_view record) {
    return formatted(
        R"({{"ok":true,"line":{},"scheme":"bitcoin","order":"digest","size":3,"index":{},"leaf":"{}"}})",
        index + 1, index, format_digest(oracle::leaf(SchemeId::bitcoin, record)));
  };
  EXPECT_EQ(
      outcome.out,
      formatted("{}\n{}\n{}\n", holds(0, "a"),
                R"({"ok":false,"line":2,"error":"wrong index: 5 is past the end of 3 records"})",
                holds(2, "c")));
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("1 of 3 proofs did not hold"));
}

TEST_F(GivenRecords, HashesMayBeInBase64) {
  const auto base64 = [](const std::vector<std::string>& records) {
    return to_base64(oracle::root(SchemeId::rfc6962, records));
  };
  ok("vkmr --scheme rfc6962 abc --expect " + base64(kAbc));
  ok("vkmr --scheme rfc6962 abc --expect=$(tr +/ -_ <<<" + base64(kAbc) + " | tr -d =)");
  ok(
      formatted("{{ vkmr prove --scheme rfc6962 --index 0 abc; vkmr prove --scheme rfc6962 "
                "--consistency 2 abc; }} | "
                "vkmr verify --scheme rfc6962 --root {} --old-root {} --leaf {}",
                base64(kAbc), base64({"a", "b"}), base64({"a"})));
  fails("vkmr abc --expect " + base64(kAbc), 1, "the root is");
  fails("vkmr abc --expect " + std::string(43, '0'), 2, "odd number of hex digits");
}

}  // namespace
}  // namespace vkmr::test
