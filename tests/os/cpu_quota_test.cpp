#include "os/process.hpp"

#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace vkmr::test {
namespace {

class CpuQuota : public ::testing::Test {
 protected:
  void write(const std::string& name, std::string_view content) const {
    std::filesystem::create_directories(root_.path(name).parent_path());
    root_.write(name, content);
  }

  [[nodiscard]] std::optional<unsigned> quota() const {
    return os::cpu_quota(root_.path("").string());
  }

  Shell root_;
};

TEST_F(CpuQuota, IsTheLeastOfAGroupAndThoseAboveIt) {
  EXPECT_EQ(quota(), std::nullopt);
  write("proc/self/cgroup", "0::/pods/one/job\n");
  write("sys/fs/cgroup/pods/one/job/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  EXPECT_EQ(quota(), 3U);
  write("sys/fs/cgroup/pods/one/job/cpu.max", "800000 100000\n");
  EXPECT_EQ(quota(), 3U);
  write("sys/fs/cgroup/pods/one/cpu.max", "1000 100000\n");
  EXPECT_EQ(quota(), 1U);
}

TEST_F(CpuQuota, OfAContainerStandsAtTheTop) {
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/cpu.max", "200000 100000\n");
  EXPECT_EQ(quota(), 2U);
}

TEST_F(CpuQuota, IsReadFromVersionOneToo) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n0::/\n");
  for (const std::string group : {"", "/other"}) {
    write("sys/fs/cgroup/cpu" + group + "/cpu.cfs_period_us", "50000\n");
    write("sys/fs/cgroup/cpu" + group + "/cpu.cfs_quota_us", group.empty() ? "-1\n" : "50000\n");
  }
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(quota(), 4U);
}

}  // namespace
}  // namespace vkmr::test
