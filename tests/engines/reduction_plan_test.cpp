// Plans for the subgroup sizes and slice widths that no software driver reaches.

#include <gmock/gmock.h>

#include "engines/vulkan/compute/reduction_plan.hpp"

namespace vkmr::test {
namespace {

using vulkan::NodeRun;
using vulkan::ReductionPlan;
using vulkan::ReductionShape;

void check_plan(const ReductionShape& shape, std::uint32_t width, std::uint32_t begin,
                std::uint32_t end) {
  const ReductionPlan plan(shape, width, begin, end);
  ASSERT_LT(plan.used, vulkan::slice_positions(shape.kind, width));
  std::uint64_t covered = begin;
  for (const NodeRun& run : plan.results) {
    ASSERT_EQ(std::uint64_t{run.index} << run.level, covered);
    ASSERT_LT(run.count, 64);
    covered += std::uint64_t{run.count} << run.level;
  }
  ASSERT_EQ(covered, end);
  for (const vulkan::ReductionPass& pass : plan.passes) {
    ASSERT_GE(pass.target, pass.source.position + pass.source.count);
    ASSERT_LE(1U << std::max(pass.spread, pass.fold), shape.cluster);
  }
  if (end - begin == width) {
    ASSERT_THAT(plan.results, ::testing::ElementsAre(::testing::Field(&NodeRun::count, 1)));
  }
}

TEST(ReductionPlans, CoverTheirLeavesWithinTheirBuffer) {
  for (const ReductionShape& shape : {ReductionShape{Reduction::plain},
                                      {Reduction::subgroup, 4, 0},
                                      {Reduction::subgroup, 4, 1 << 11},
                                      {Reduction::subgroup, 16, 1 << 15}}) {
    for (std::uint32_t width = 2; width <= 1 << 25; width *= 2) {
      const std::uint32_t stride = width <= 32 ? 1 : width / 11 + 1;
      for (std::uint32_t begin = 0; begin < width; begin += stride) {
        for (std::uint32_t spare = 0; spare < width - begin; spare += stride) {
          ASSERT_NO_FATAL_FAILURE(check_plan(shape, width, begin, width - spare))
              << width << " " << begin << " " << spare;
        }
      }
    }
  }
}

}  // namespace
}  // namespace vkmr::test
