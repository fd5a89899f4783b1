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
constexpr std::size_t kPiece = 256 * kKiB;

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

/// Copies from more memory than any cache holds into a piece that stays cached, as reading does.
double copy_rate() {
  const auto pieces = static_cast<std::size_t>(
      std::min<std::uint64_t>(512 * kMiB, os::physical_memory() / 16) / kPiece);
  const std::vector<std::uint8_t> source(pieces * kPiece, 1);
  std::vector<std::uint8_t> target(kPiece);
  return best_rate(1, [&](unsigned, std::size_t turn) {
    std::copy_n(&source[turn % pieces * kPiece], kPiece, target.data());
    return kPiece;
  });
}

/// Times the C library's search in a piece that stays in the cache.
double search_rate(unsigned threads) {
  const std::string piece(kPiece, 'x');
  return best_rate(threads,
                   [&](unsigned, std::size_t) { return std::min(piece.find('\n'), kPiece); });
}

double node_rate(unsigned threads, const Scheme& scheme) {
  constexpr std::size_t kPairs = 768;  // This is a multiple of every kernel's lanes.
  std::vector<std::vector<Digest>> nodes(threads, std::vector<Digest>(2 * kPairs, scheme.leaf({})));
  return best_rate(threads, [&](unsigned thread, std::size_t) {
    scheme.hasher().hash_pairs(nodes[thread], nodes[thread].data());
    return kPairs;
  });
}

}  // namespace

Ceilings measure_cpu_ceilings(const Scheme& scheme) {
  const unsigned threads = os::usable_processors();
  // A job's threads seldom read at the same moment, so they do not compete for the memory.
  Ceilings ceilings{threads * copy_rate(), search_rate(threads)};
  raise_hashing_ceilings(ceilings, scheme);
  return ceilings;
}

void raise_hashing_ceilings(Ceilings& ceilings, const Scheme& scheme) {
  ceilings.nodes_per_second =
      std::max(ceilings.nodes_per_second, node_rate(os::usable_processors(), scheme));
  ceilings.compressions_per_second =
      static_cast<double>(scheme.hashes.compressions_per_node()) * ceilings.nodes_per_second;
}

}  // namespace vkmr::bench
