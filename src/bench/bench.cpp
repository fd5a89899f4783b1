#include "bench/bench.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"
#include "bench/cpu_ceilings.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "os/process.hpp"

namespace vkmr::bench {
namespace {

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

/// Medians over several runs of one engine.
class Timings {
 public:
  Timings(const Workload& workload, Engine& engine) {
    for (std::size_t i = 0; i < kRuns; ++i) runs_.push_back(workload.run(engine));
  }

  [[nodiscard]] std::optional<double> whole() const {
    return median([](const Workload::Run& run) { return run.seconds; });
  }
  [[nodiscard]] std::optional<double> hashing() const {
    const auto map = of(Stage::map);
    return map ? std::optional(*map + of(Stage::reduce).value_or(0)) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> of(Stage stage) const {
    return median([&](const Workload::Run& run) {
      return run.report.stages.value_or(run.report.cpu_stages)[stage];
    });
  }

 private:
  template <class Figure>
  [[nodiscard]] std::optional<double> median(const Figure& figure) const {
    std::vector<std::optional<double>> values(runs_.size());
    std::transform(runs_.begin(), runs_.end(), values.begin(), figure);
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
  }

  std::vector<Workload::Run> runs_;
};

/// Collects the measurements of one device, each with its ceiling.
class Table {
 public:
  Table(std::string name, const Workload& workload, const Ceilings& ceilings, const Scheme& scheme)
      : result_{.name = std::move(name),
                .records = workload.count(),
                .bytes = workload.bytes().size()},
        ceilings_(ceilings),
        scheme_(scheme) {}

  void add_leaf_stages(const Timings& timings) {
    add_bytes("upload", timings.of(Stage::upload), ceilings_.upload_bytes_per_second);
    add_bytes("scan", timings.of(Stage::scan), ceilings_.scan_bytes_per_second);
    add_bytes("map", timings.of(Stage::map),
              Workload::kBytesPerLine * ceilings_.compressions_per_second /
                  Workload::compressions_per_leaf(scheme_));
  }

  void add_reduction(std::string_view name, std::optional<double> seconds) {
    add({name, Unit::nodes, static_cast<double>(result_.records - 1), seconds,
         ceilings_.nodes_per_second});
  }

  DeviceResult finish(const Timings& timings) {
    const double hashing = Workload::kBytesPerLine / hashing_seconds(ceilings_, scheme_);
    add_bytes("whole job", timings.whole(),
              std::min(hashing, ceilings_.upload_bytes_per_second.value_or(hashing)));
    return std::move(result_);
  }

 private:
  void add_bytes(std::string_view name, std::optional<double> seconds,
                 std::optional<double> ceiling) {
    add({name, Unit::input_bytes, static_cast<double>(result_.bytes), seconds, ceiling});
  }

  void add(Measurement stage) {
    if (stage.ceiling) stage.ceiling = std::max(stage.ceiling, stage.rate());
    result_.measurements.push_back(stage);
  }

  DeviceResult result_;
  Ceilings ceilings_;
  const Scheme& scheme_;
};

}  // namespace

const Workload& Bench::workload_for(const Ceilings& ceilings, double seconds) {
  std::uint64_t count = Workload::kCounts.front();
  for (const std::uint64_t larger : Workload::kCounts) {
    const auto lines = static_cast<double>(larger);
    if (lines * hashing_seconds(ceilings, scheme_) <= seconds &&
        lines * Workload::kBytesPerLine <= static_cast<double>(os::physical_memory()) / 8) {
      count = larger;
    }
  }
  if (!workload_ || workload_->count() != count) {
    workload_.reset();
    workload_ = std::make_unique<Workload>(count);
  }
  return *workload_;
}

DeviceResult Bench::measure_cpu() {
  Ceilings ceilings = measure_cpu_ceilings(scheme_);
  const Workload& workload = workload_for(ceilings, kRunSeconds);
  const Timings timings(workload, *make_cpu_engine(scheme_));
  // Other programs may have had the processors during the first trial.
  raise_hashing_ceilings(ceilings, scheme_);

  Table table(formatted("cpu ({}, {})", scheme_.hashes.batch_kernel().name,
                        counted(os::usable_processors(), "thread")),
              workload, ceilings, scheme_);
  table.add_leaf_stages(timings);
  table.add_reduction("reduce", timings.of(Stage::reduce));
  return table.finish(timings);
}

DeviceResult Bench::measure_gpu(const vulkan::Platform& platform,
                                const vulkan::DeviceInfo& device) {
  const Ceilings ceilings = platform.measure_ceilings(device, scheme_);
  const Workload& workload = workload_for(
      ceilings, device.type == vulkan::DeviceType::software ? kSoftwareRunSeconds : kRunSeconds);
  const auto time = [&](const Tuning& tuning) {
    return Timings(workload, *platform.make_engine(device, scheme_, tuning));
  };
  const auto time_reduction = [&](Reduction reduction) {
    // In one slice, so that the levels are timed and not their dispatches.
    return time({.slice_leaves = workload.count(), .reduction = reduction, .times_stages = true})
        .of(Stage::reduce);
  };
  Table table(device.name, workload, ceilings, scheme_);
  const Timings chosen = time({.times_stages = true});
  table.add_leaf_stages(chosen);
  table.add_reduction("subgroup reduce",
                      device.has_shuffles ? time_reduction(Reduction::subgroup) : std::nullopt);
  table.add_reduction("plain reduce", time_reduction(Reduction::plain));
  DeviceResult result = table.finish(time({}));
  result.driver = device.driver;

  for (const auto& [name, form] : kHashForms) {
    FormTiming& timing = result.forms.emplace_back(FormTiming{form, form == device.hash_form});
    // A small GPU's compiler would take minutes over the others.
    if (device.is_small && !timing.is_chosen) continue;
    try {
      timing.seconds =
          (timing.is_chosen ? chosen : time({.times_stages = true, .hash_form = form})).hashing();
    } catch (const DeviceError&) {
      timing.failure = std::current_exception();
    }
  }
  return result;
}

}  // namespace vkmr::bench
