// The real program in a small address space: input that never ends is refused at its stated limit,
// and input that is merely awkward fits.

#include "faults/harness.hpp"
#include "job/run/tree_builder.hpp"

namespace vkmr::test {
namespace {

class Limit : public Program {
 protected:
  /// `start`, and then `filler` for ever, must fail with `cause`.
  void expect_refusal(const std::string& arguments, const std::string& start,
                      const std::string& filler, const std::string& cause) const {
    shell_.write("start", start);
    // A sanitizer reserves terabytes, and glibc 64 MiB for each thread unless told otherwise.
    const char* const limit =
        std::string_view(VKMR_SANITIZERS).empty() ? "ulimit -v 100000; MALLOC_ARENA_MAX=1" : "";
    fails(formatted("{} vkmr {} < <(cat start; yes {} | tr -d '\\n')", limit, arguments,
                    shell_word(filler)),
          2, cause);
  }

  const std::string verify_ = "verify --root " + sample().root;
};

TEST_F(Limit, OfAProof) {
  for (const char* start : {"", "\"", "{\"path\":[\"", "c2sp.org/tlog-proof@v1\n"}) {
    expect_refusal(verify_, start, "00", "the limit is 8 MiB");
  }
  expect_refusal(verify_, "", "[", "the limit is");
}

TEST_F(Limit, OfJson) {
  const std::size_t many = 3'000'000;
  expect_refusal(verify_, std::string(many, '[') + std::string(many, ']'), " ", "nested too deep");
  expect_refusal(verify_, "[" + lines_of(std::vector<std::string>(many, "0"), ",") + "0]", " ",
                 "too many JSON values");
}

TEST_F(Limit, OfAStateOrACheckpoint) {
  expect_refusal("merge /dev/stdin", "vkmr-state 1\n", "x", "too large for a state");
  expect_refusal("verify in --checkpoint /dev/stdin", "", "x", "too large for a checkpoint");
}

TEST_F(Limit, OfATransactionOrAHash) {
  expect_refusal("--input tx --threads 2", "", "00", "at most 8 MiB");
  expect_refusal("--input hash --threads 2", "", "00", "a hash has 32 bytes");
}

/// `ulimit -d` counts what a program has allocated, whether it has touched it or not.
class PeakMemory : public Program {
 protected:
  static std::string within(int mebibytes) { return formatted("ulimit -d {}; ", mebibytes * 1024); }
};

TEST_F(PeakMemory, DoesNotGrowWithTheLinesOfALargeBatch) {
  ok("{ head -c 20M /dev/zero | tr '\\0' '\\n'; echo 61; } >blank");
  const std::string vkmr =
      within(200) + "vkmr -q --device cpu --threads 1 --batch-size 256M <blank ";
  expect_root(vkmr + "--input hex", Sample({"a"}).root);
  EXPECT_EQ(ok(vkmr + "--exact"), ok("vkmr --exact <blank"));
}

TEST_F(PeakMemory, OfWorkInOrderStaysWithinALimitOnAnyNumberOfThreads) {
  ok("seq 300000 >long; seq 30000 >short; split -l 6000 long part-");
  for (const std::string work : {"part-*", "prove --all short", "--device reference long"}) {
    const std::string expected = ok(formatted("vkmr --threads 1 {} | cksum", work));
    for (const char* limit : {"-v 100000", "-n 6"}) {
      EXPECT_EQ(ok(formatted("(ulimit {}; vkmr --threads 32 {}) | cksum", limit, work)), expected)
          << limit;
    }
  }
}

TEST_F(PeakMemory, DoesNotGrowWithTheMatchesOfARecord) {
  EXPECT_EQ(ok("head -n 1000000 < <(yes) >same; " + within(60) +
               "vkmr prove --threads 1 --record y same | tail -n 1 | jq .index"),
            "999999\n");
}

}  // namespace
}  // namespace vkmr::test
