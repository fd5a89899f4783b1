#include <gmock/gmock.h>

#include "base/error.hpp"
#include "bench/bench.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "hash/sha256/hasher.hpp"
#include "schemes/table.hpp"

namespace vkmr::test {
namespace {

TEST(Benchmark, RefusesAWrongRoot) {
  /// Hashes the records, and returns zeros for them.
  class WrongEngine : public Engine {
   public:
    using Engine::Engine;

    RunResult build(BatchSource& source, CompactRange tree, const RunRequest&) override {
      while (source.next_record(scheme().hasher())) tree.append(0, Digest{});
      return {tree};
    }
  };

  const bench::Workload workload(bench::Workload::kCounts.front());
  for (const Scheme* scheme : all_schemes()) {
    if (scheme->blocks) continue;
    EXPECT_NO_THROW(workload.run(*make_cpu_engine(*scheme)));
    WrongEngine wrong(*scheme);
    EXPECT_THAT([&] { workload.run(wrong); },
                ::testing::ThrowsMessage<DeviceError>(::testing::HasSubstr("wrong root")));
  }
}

}  // namespace
}  // namespace vkmr::test
