#include "bench/cpu_ceilings.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "base/stopwatch.hpp"
#include "base/task_group.hpp"
#include "os/process.hpp"

namespace vkmr::bench {
namespace {

constexpr double kTrialSeconds = 0.1;
constexpr int kTrials = 3;

/// Does a little work, for the given thread and turn, and returns how much.
using Work = std::function<std::size_t(unsigned thread, std::size_t turn)>;

double best_rate(unsigned threads, const Work& work) {
  double best = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> done(threads);
    const Stopwatch clock;
    const auto repeat = [&](unsigned thread) {
      std::size_t amount = 0;
      for (std::size_t turn = 0; clock.seconds() < kTrialSeconds; ++turn)
        amount += work(thread, turn);
      done[thread] = static_cast<double>(amount);
    };
    TaskGroup tasks([] {});
    for (unsigned thread = 1; thread < threads; ++thread)
      tasks.start([&, thread] { repeat(thread); });
    tasks.finish([&] { repeat(0); });
    best = std::max(best, std::accumulate(done.begin(), done.end(), 0.0) / clock.seconds());
  }
  return best;
}

/// From more memory than any cache holds into a piece that stays in one, as reading does.
double copy_rate(unsigned threads) {
  constexpr std::size_t kPiece = 256 * kKiB;
  const auto pieces = static_cast<std::size_t>(
      std::min<std::uint64_t>(512 * kMiB, os::physical_memory() / 16) / kPiece);
  const std::vector<std::uint8_t> source(pieces * kPiece, 1);
  std::vector<std::vector<std::uint8_t>> targets(threads, std::vector<std::uint8_t>(kPiece));
  return best_rate(threads, [&](unsigned thread, std::size_t turn) {
    const std::size_t piece = (pieces * thread / threads + turn) % pieces;
    std::copy_n(&source[piece * kPiece], kPiece, targets[thread].data());
    return kPiece;
  });
}

double node_rate(unsigned threads, const Scheme& scheme) {
  constexpr std::size_t kPairs = 768;  // Whole turns of every kernel.
  std::vector<std::vector<Digest>> nodes(threads, std::vector<Digest>(2 * kPairs, scheme.leaf({})));
  return best_rate(threads, [&](unsigned thread, std::size_t) {
    scheme.hasher().hash_pairs(nodes[thread], nodes[thread].data());
    return kPairs;
  });
}

}  // namespace

Ceilings measure_cpu_ceilings(const Scheme& scheme) {
  const unsigned threads = os::usable_processors();
  const double copies = copy_rate(threads);
  const double nodes = node_rate(threads, scheme);
  const auto compressions_per_node = static_cast<double>(scheme.hashes.compressions_per_node());
  return {copies, copies, compressions_per_node * nodes, nodes};
}

}  // namespace vkmr::bench
