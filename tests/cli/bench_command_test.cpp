#include "cli/bench_report.hpp"
#include "cli/commands_fixture.hpp"
#include "schemes/table.hpp"

namespace vkmr::test {
namespace {

using ::testing::HasSubstr;

using BenchCommand = Commands;

TEST_F(BenchCommand, GivesEveryStageAndFormInJson) {
  const std::string stages = R"( | jq -c '[.stages[] | select(.share > 0 and .share <= 1) | .name],
      [.forms[] | select(.seconds > 0) | .name], ([.forms[] | select(.chosen)] | length),
      ([.cpu, .os, .driver] | map(type))')";
  EXPECT_EQ(ok("vkmr bench --json --device cpu --scheme rfc6962" + stages),
            R"(["upload","scan","map","reduce","pipe","whole job"]
[]
0
["string","string","null"]
)");
  EXPECT_THAT(
      ok("vkmr bench --json --device vulkan" + stages),
      ::testing::EndsWith(R"("scan","map","subgroup reduce","plain reduce","pipe","whole job"]
["unrolled","variable-rotates","rolled"]
1
["string","string","string"]
)"));
}

TEST_F(BenchCommand, CannotPrintBothJsonAndMarkdown) {
  fails("vkmr bench --json --markdown", 2, "--json cannot go with --markdown");
}

TEST(BenchReport, IsMadeToBePosted) {
  const bench::DeviceResult cpu{
      .name = "cpu",
      .records = 8,
      .bytes = 2'000'000,
      .measurements = {{"upload", bench::Unit::input_bytes, 2e6, 0.001, 4e9},
                       {"pipe", bench::Unit::input_bytes, 2e6, 0.004, 1e9},
                       {"whole job", bench::Unit::input_bytes, 2e6, 0.002}}};
  bench::DeviceResult gpu = cpu;
  gpu.name = "A|*B*";
  gpu.driver = "radv";
  gpu.forms = {{HashForm::unrolled, true, 0.004}, {HashForm::rolled, false}};

  using cli::BenchReport;
  const BenchReport text(BenchReport::Style::text, default_scheme());
  const vulkan::DeviceInfo device{.name = "GPU", .driver = "radv 25"};
  EXPECT_THAT(text.head({&device, 1}),
              ::testing::MatchesRegex(
                  "vkmr " VKMR_VERSION
                  ", bitcoin scheme\n  CPU .*\n  OS .*\n  Driver  radv 25, for GPU\n\n"));
  EXPECT_THAT(text.section(cpu),
              HasSubstr("\n  read        1.00 ms   2.00 GB/s   4.00 GB/s     50%\n"));

  const BenchReport markdown(BenchReport::Style::markdown, default_scheme());
  EXPECT_THAT(markdown.section(gpu), HasSubstr("| upload    | 1.00 ms |"));
  EXPECT_THAT(markdown.section(gpu), HasSubstr("| unrolled (chosen) |      4.00 ms | 500 MB/s |"));
  EXPECT_EQ(markdown.summary(std::vector{gpu, cpu}), R"(| device   | whole job |     pipe |
| ---      |      ---: |     ---: |
| A\|\*B\* | 1.00 GB/s | 500 MB/s |
| cpu      | 1.00 GB/s | 500 MB/s |
)");
}

}  // namespace
}  // namespace vkmr::test
