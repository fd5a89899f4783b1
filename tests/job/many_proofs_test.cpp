// Proofs that are parsed and judged on several threads.

#include "job/operations_fixture.hpp"
#include "job/verify.hpp"

namespace vkmr::test {
namespace {

class ManyProofs : public Operations {
 protected:
  static constexpr int kCount = 3000;

  ManyProofs() : proofs_(split(folder_.run("seq 3000 | vkmr prove --all").out, "\n")) {
    proofs_.pop_back();
  }

  /// The outcome. `lines_` gets the line of each report, negated for a proof that does not hold.
  std::string check(std::string_view line_end, bool goes_on) {
    const VerifyRequest request{.file = write("proofs", joined(proofs_, line_end)),
                                .root = TrustedRoot::read(root_of(numbers(1, kCount)))};
    lines_.clear();
    ProofHandlers handlers{.on_proof = [&](std::uint64_t line, const Proved&, const Claim&) {
      lines_.push_back(static_cast<int>(line));
    }};
    if (goes_on) {
      handlers.on_mismatch = [&](std::uint64_t line, const Error&) {
        lines_.push_back(-static_cast<int>(line));
      };
    }
    return attempt([&] {
      EXPECT_EQ(verify(request, Context(four_threads_, *this), handlers).proofs, kCount);
    });
  }

  void damage(std::size_t line) {
    std::string& proof = proofs_[line - 1];
    char& digit = proof[proof.find("\"path\"") + 100];
    digit = digit == '0' ? '1' : '0';
  }

  std::vector<std::string> proofs_;
  std::vector<int> lines_;
  EnginePool four_threads_{{.tuning = {.threads = 4}}};
};

TEST_F(ManyProofs, AreReportedInOrder) {
  // With spaces between them, the text cannot be cut into blocks.
  for (const char* line_end : {"\n", "\r\n", "\n\n", " "}) EXPECT_EQ(check(line_end, false), "ok");

  std::vector<int> expected;
  for (int line = 1; line <= kCount; ++line) {
    if (line % 701 == 0) damage(static_cast<std::size_t>(line));
    expected.push_back(line % 701 == 0 ? -line : line);
  }
  EXPECT_THAT(check("\n", true), HasSubstr("4 of 3000 proofs did not hold"));
  EXPECT_EQ(lines_, expected);
  EXPECT_THAT(check("\n", false), HasSubstr("line 701: wrong root"));
  EXPECT_EQ(lines_.size(), 700U);
}

TEST_F(ManyProofs, EndAtTheFirstThatCannotBeRead) {
  damage(2500);
  proofs_[1999].insert(1, "?");
  std::size_t offset = 2;
  for (std::size_t i = 0; i < 1999; ++i) offset += proofs_[i].size() + 1;
  EXPECT_THAT(check("\n", true),
              HasSubstr(formatted("line 2000: invalid JSON at byte {},", offset)));
  EXPECT_EQ(lines_.size(), 1999U);
}

}  // namespace
}  // namespace vkmr::test
