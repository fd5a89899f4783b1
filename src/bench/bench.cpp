#include "bench/bench.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "bench/cpu_ceilings.hpp"
#include "bench/piped_lines.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "generate/random_lines.hpp"
#include "input/bytes/byte_source.hpp"
#include "input/line_source.hpp"
#include "os/process.hpp"

namespace vkmr::bench {
namespace {

constexpr std::uint64_t kLongestLine = 126;

static_assert(Workload::kCounts.size() == std::tuple_size_v<decltype(Scheme::benchmark_roots)>);

/// The most that a run should take at the device's ceiling.
constexpr double kRunSeconds = 0.4;
/// A software driver is far below its ceiling, and its speed says little.
constexpr double kSoftwareRunSeconds = 0.02;
constexpr std::size_t kRuns = 5;

/// The seconds for one line if nothing but hashing took any.
double hashing_seconds(const Ceilings& ceilings, const Scheme& scheme) {
  return Workload::compressions_per_leaf(scheme) / ceilings.compressions_per_second +
         1 / ceilings.nodes_per_second;
}

RandomLines lines_of(std::uint64_t count) {
  return {.seed = 42, .count = count, .max = kLongestLine + 1};
}

using RunFigures = std::array<std::optional<double>, kRuns>;

std::optional<double> median_of(RunFigures values) {
  std::sort(values.begin(), values.end());
  return values[kRuns / 2];
}

/// The median seconds over several runs of one engine.
struct Timings {
  std::optional<double> whole;
  StageTimes stages;
  std::optional<double> pipe;
  std::optional<double> bare_pipe;
};

Timings time_runs(const Workload& workload, Engine& engine) {
  std::vector<Workload::Run> runs;
  while (runs.size() < kRuns) runs.push_back(workload.run(engine));
  const auto median = [&](const auto& figure) {
    RunFigures values;
    std::transform(runs.begin(), runs.end(), values.begin(), figure);
    return median_of(values);
  };
  Timings timings{median([](const Workload::Run& run) { return run.seconds; })};
  for (const Stage stage : {Stage::upload, Stage::scan, Stage::map, Stage::reduce}) {
    const auto seconds = median([&](const Workload::Run& run) {
      return run.report.stages.value_or(run.report.cpu_stages)[stage];
    });
    if (seconds) timings.stages.add(stage, *seconds);
  }
  return timings;
}

/// The same, and also from a pipe, in turns with the bare read loop.
Timings time_runs_and_pipe(const Workload& workload, Engine& engine) {
  Timings timings = time_runs(workload, engine);
  RunFigures piped;
  RunFigures bare;
  for (std::size_t i = 0; i < kRuns; ++i) {
    piped[i] = workload.time_from_pipe(engine);
    bare[i] = workload.time_bare_pipe();
  }
  timings.pipe = median_of(piped);
  timings.bare_pipe = median_of(bare);
  return timings;
}

/// The name and the seconds of each way in which a device reduces the leaves.
using Reductions = std::vector<std::pair<std::string_view, std::optional<double>>>;

/// Puts each of a device's timings beside its ceiling.
DeviceResult tabulate(std::string device, const Workload& workload, const Scheme& scheme,
                      const Ceilings& ceilings, const Timings& timings,
                      const Reductions& reductions) {
  DeviceResult result{
      .name = std::move(device), .records = workload.count(), .bytes = workload.bytes().size()};
  const auto add = [&](std::string_view name, Unit unit, std::optional<double> seconds,
                       std::optional<double> ceiling) {
    const std::uint64_t amount = unit == Unit::nodes ? result.records - 1 : result.bytes;
    Measurement stage{name, unit, static_cast<double>(amount), seconds, ceiling};
    if (ceiling) stage.ceiling = std::max(ceiling, stage.rate());
    result.measurements.push_back(stage);
  };
  const auto upload = ceilings.upload_bytes_per_second;
  add("upload", Unit::input_bytes, timings.stages[Stage::upload], upload);
  add("scan", Unit::input_bytes, timings.stages[Stage::scan], ceilings.scan_bytes_per_second);
  add("map", Unit::input_bytes, timings.stages[Stage::map],
      Workload::kBytesPerLine * ceilings.compressions_per_second /
          Workload::compressions_per_leaf(scheme));
  for (const auto& [name, seconds] : reductions)
    add(name, Unit::nodes, seconds, ceilings.nodes_per_second);
  add("pipe", Unit::input_bytes, timings.pipe,
      static_cast<double>(result.bytes) / timings.bare_pipe.value());
  const double hashing = Workload::kBytesPerLine / hashing_seconds(ceilings, scheme);
  add("whole job", Unit::input_bytes, timings.whole, std::min(hashing, upload.value_or(hashing)));
  return result;
}

}  // namespace

double Workload::compressions_per_leaf(const Scheme& scheme) {
  std::size_t blocks = 0;
  for (std::size_t size = 1; size <= kLongestLine; ++size) {
    blocks += scheme.hashes.compressions_per_leaf(size);
  }
  return static_cast<double>(blocks) / kLongestLine;
}

Workload::Workload(std::uint64_t count) : count_(count), bytes_(generate_lines(lines_of(count))) {}

double Workload::time_from_pipe(Engine& engine) const {
  return time_pipe(lines_of(count_), [&](ByteInput input) { run(engine, std::move(input)); });
}

double Workload::time_bare_pipe() const {
  return time_pipe(lines_of(count_), [](ByteInput /*input*/) {});
}

Workload::Run Workload::run(Engine& engine, ByteInput input) const {
  const Stopwatch clock;
  LineSource source(std::move(input), {});
  RunResult result = engine.run(source, CompactRange(engine.scheme()));
  const Digest root = engine.root(result.tree);
  const double seconds = clock.seconds();

  const auto size_class = std::find(kCounts.begin(), kCounts.end(), count_) - kCounts.begin();
  if (root !=
      parse_digest(engine.scheme().benchmark_roots.at(static_cast<std::size_t>(size_class)))) {
    throw DeviceError("{}: it gave a wrong root for {}", printable(result.report.device),
                      counted(count_, "line"));
  }
  return {seconds, std::move(result.report)};
}

const Workload& Bench::workload_for(const Ceilings& ceilings, double seconds) {
  std::uint64_t count = Workload::kCounts.front();
  for (const std::uint64_t larger : Workload::kCounts) {
    const auto lines = static_cast<double>(larger);
    if (lines * hashing_seconds(ceilings, scheme_) <= seconds &&
        lines * Workload::kBytesPerLine <= static_cast<double>(os::physical_memory()) / 8) {
      count = larger;
    }
  }
  if (!workload_ || workload_->count() != count) workload_.emplace(count);
  return *workload_;
}

DeviceResult Bench::measure_cpu() {
  Ceilings ceilings = measure_cpu_ceilings(scheme_);
  const Workload& workload = workload_for(ceilings, kRunSeconds);
  const Timings timings = time_runs_and_pipe(workload, *make_cpu_engine(scheme_));
  // Other programs may have had the processors during the first trial.
  raise_hashing_ceilings(ceilings, scheme_);

  return tabulate(formatted("cpu ({}, {})", scheme_.hashes.batch_kernel().name,
                            counted(os::usable_processors(), "thread")),
                  workload, scheme_, ceilings, timings,
                  {{"reduce", timings.stages[Stage::reduce]}});
}

DeviceResult Bench::measure_gpu(const vulkan::Platform& platform,
                                const vulkan::DeviceInfo& device) {
  const Ceilings ceilings = platform.measure_ceilings(device, scheme_);
  const Workload& workload = workload_for(
      ceilings, device.type == vulkan::DeviceType::software ? kSoftwareRunSeconds : kRunSeconds);
  const auto time = [&](const Tuning& tuning) {
    return time_runs(workload, *platform.make_engine(device, scheme_, tuning));
  };
  const auto time_reduction = [&](Reduction reduction) {
    // One slice holds all leaves, so that the time is that of the levels and not of dispatches.
    return time({.slice_leaves = workload.count(), .reduction = reduction, .times_stages = true})
        .stages[Stage::reduce];
  };
  const StageTimes chosen = time({.times_stages = true}).stages;
  const Reductions reductions{
      {"subgroup reduce", device.has_shuffles ? time_reduction(Reduction::subgroup) : std::nullopt},
      {"plain reduce", time_reduction(Reduction::plain)}};
  // The whole job is timed as users run it, without timestamps between its stages.
  Timings timings = time_runs_and_pipe(workload, *platform.make_engine(device, scheme_, {}));
  timings.stages = chosen;
  DeviceResult result = tabulate(device.name, workload, scheme_, ceilings, timings, reductions);
  result.driver = device.driver;

  for (const auto& [name, form] : kHashForms) {
    FormTiming& timing = result.forms.emplace_back(FormTiming{form, form == device.hash_form});
    // A small GPU's compiler would take minutes over the others.
    if (device.is_small && !timing.is_chosen) continue;
    try {
      const StageTimes stages =
          timing.is_chosen ? chosen : time({.times_stages = true, .hash_form = form}).stages;
      if (const auto map = stages[Stage::map])
        timing.seconds = *map + stages[Stage::reduce].value_or(0);
    } catch (const DeviceError&) {
      timing.failure = std::current_exception();
    }
  }
  return result;
}

}  // namespace vkmr::bench
