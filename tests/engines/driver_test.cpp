// That the Vulkan tests run where they are meant to: the loader ignores settings that it cannot
// meet.

#include <gmock/gmock.h>

#include "engines/vulkan/platform.hpp"
#include "os/process.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

TEST(Driver, vulkan_is_set_up_as_asked) {
  const auto platform = vulkan::Platform::open();
  ASSERT_FALSE(platform->devices().empty());
  if (const auto width = os::environment("LP_NATIVE_VECTOR_WIDTH")) {
    EXPECT_EQ(platform->devices().front().min_subgroup_size, std::stoul(*width) / 32);
  }
#ifdef __linux__
  if (os::environment("VK_INSTANCE_LAYERS")) {
    EXPECT_NE(read_file("/proc/self/maps").find("khronos_validation"), std::string::npos)
        << "the validation layer is not installed";
  }
#endif
}

}  // namespace
}  // namespace vkmr::test
