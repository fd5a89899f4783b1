#include "bench/workload.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "generate/random_lines.hpp"
#include "input/bytes/byte_source.hpp"
#include "input/line_source.hpp"

namespace vkmr::bench {
namespace {

constexpr std::uint64_t kLongestLine = 126;

static_assert(Workload::kCounts.size() == std::tuple_size_v<decltype(Scheme::benchmark_roots)>);

}  // namespace

double Workload::compressions_per_leaf(const Scheme& scheme) {
  std::size_t blocks = 0;
  for (std::size_t size = 1; size <= kLongestLine; ++size) {
    blocks += scheme.hashes.compressions_per_leaf(size);
  }
  return static_cast<double>(blocks) / kLongestLine;
}

Workload::Workload(std::uint64_t count)
    : count_(count),
      bytes_(generate_lines({.seed = 42, .count = count, .max = kLongestLine + 1})) {}

Workload::Run Workload::run(Engine& engine) const {
  const Stopwatch clock;
  LineSource source(ByteInput(memory_storage(bytes_)), {});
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

}  // namespace vkmr::bench
