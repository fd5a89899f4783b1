#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/each_file.hpp"
#include "cli/files.hpp"
#include "cli/shared_options.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

ExitCode run_count(const Options& options) {
  std::vector<Dataset> datasets = datasets_of(options);
  // Rows are counted the same in either encoding.
  for (Dataset& dataset : datasets) dataset.spec = dataset.spec.for_scheme(keccak_scheme());
  return for_each_file(datasets, options.engine, [&](std::size_t position, bool has_company) {
    std::uint64_t records = 0;
    with_records(datasets[position], options, std::nullopt, has_company, [&](BatchSource& source) {
      records += count_records(source, has_company ? Tuning{.threads = 1} : options.engine.tuning);
    });
    print(result_for(options, std::to_string(records), datasets[position]));
  });
}

}  // namespace

CommandSpec count_command() {
  return {
      .summary = "Count the records without hashing them",
      .files = {{"FILE", "[FILE...]", "Files to count; - or none for standard input"}},
      .groups = {{"Options", {help_option(), quiet_option()}},
                 record_options(),
                 {"Speed", {threads_option()}}},
      .run = run_count,
  };
}

}  // namespace vkmr::cli
