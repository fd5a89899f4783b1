// Every way of reading text refuses a NUL. The conformance suite has the engines' own cases.

#include <gmock/gmock.h>

#include <string>

#include "engines/cpu/cpu_engine.hpp"
#include "engines/samples.hpp"
#include "input/line_error.hpp"
#include "job/run/engine_pool.hpp"
#include "schemes/table.hpp"

namespace vkmr::test {
namespace {

auto refuses_nul() { return ::testing::ThrowsMessage<InputError>(std::string(nul_error().what())); }

/// Longer than the head that is sniffed, and than the records that are skipped one at a time.
const std::string& long_text() {
  static const std::string text = lines_of(random_records(90000, 4));
  return text;
}

TEST(NotText, IsRefusedByEveryCombinationOfEngines) {
  // An engine sees the NUL once its batch is full.
  const std::string bytes = long_text() + '\0' + std::string(2 * kMiB, '\n');
  for (const char* device : {"reference", "auto"}) {
    for (const bool cross_check : {false, true}) {
      const auto engine = select_engine({device, cross_check}, default_scheme());
      EXPECT_EQ(run_engine(*engine, bytes).error, nul_error().what());
      LineSource silent(ByteInput(source_that_falls_silent(bytes_of(bytes))), {});
      EXPECT_THAT([&] { engine->run(silent, CompactRange(default_scheme())); }, refuses_nul());
    }
  }
}

TEST(NotText, IsRefusedWhereNothingIsHashed) {
  for (const std::size_t at : {std::size_t{3}, long_text().size() - 3}) {
    std::string bytes = long_text();
    bytes[at] = '\0';
    for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
      EXPECT_THAT([&] { count_records(*source_of(bytes, arrival), {}); }, refuses_nul());
      EXPECT_THAT([&] { source_of(bytes, arrival)->skip_records(90000); }, refuses_nul());
      EXPECT_THAT([&] { source_of(bytes, arrival)->skip_lines(90000); }, refuses_nul());
      EXPECT_EQ(source_of(bytes, arrival, {.exact = true})->skip_lines(90000), 90000);
    }
  }
}

TEST(NotText, IsJudgedAfterConversionFromUtf16) {
  std::string units = "\xff\xfe";
  for (int i = 0; i < 40000; ++i) units += {'a', '\0', '\n', '\0'};
  const auto engine = make_cpu_engine(default_scheme(), {});
  EXPECT_EQ(run_engine(*engine, units).tally.records, 40000);
  EXPECT_EQ(run_engine(*engine, units + '\0' + '\0').error, nul_error().what());
}

}  // namespace
}  // namespace vkmr::test
