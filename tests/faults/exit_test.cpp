// A process that ends while a GPU is opening, or open.

#include <gmock/gmock.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <future>
#include <thread>

#include "base/format.hpp"
#include "base/stopwatch.hpp"
#include "engines/auto/gpu_opening.hpp"
#include "os/drivers.hpp"

namespace vkmr::test {
namespace {

std::atomic<bool> driver_is_at_work = false;

/// Like a driver, it gives exit() a handler when it is loaded, and then works for a while.
void start_opening(std::chrono::milliseconds time) {
  std::promise<void> loaded;
  std::future<void> is_loaded = loaded.get_future();
  const GpuOpening opening([&loaded, time](const std::atomic<bool>&) {
    driver_is_at_work = true;
    std::atexit([] { std::_Exit(driver_is_at_work ? 1 : 0); });
    std::promise(std::move(loaded)).set_value();
    std::this_thread::sleep_for(time);
    driver_is_at_work = false;
    return nullptr;
  });
  is_loaded.wait();
}

// NOLINTBEGIN(concurrency-mt-unsafe): exit() beside another thread is what is tested
TEST(Exit, WaitsForTheDriverBeforeItIsTornDown) {
  const auto exit_at_once = [] {
    std::thread(start_opening, std::chrono::milliseconds(200)).join();
    std::exit(2);
  };
  EXPECT_EXIT(exit_at_once(), ::testing::ExitedWithCode(0), "");
}

TEST(Exit, OfAForkedChildDoesNotWaitForItsParentsThread) {
  const auto fork_and_exit = [] {
    start_opening(std::chrono::minutes(1));
    const Stopwatch clock;
    if (::fork() == 0) std::exit(2);
    ::wait(nullptr);
    std::_Exit(clock.seconds() < 15 ? 0 : 1);
  };
  EXPECT_EXIT(fork_and_exit(), ::testing::ExitedWithCode(0), "");
}
// NOLINTEND(concurrency-mt-unsafe)

bool ends_within(int pipe, int milliseconds) {
  pollfd request{pipe, POLLIN, 0};
  return ::poll(&request, 1, milliseconds) == 1 && (request.revents & POLLHUP) != 0;
}

TEST(Exit, LeavesOnlyTheChosenFilesToAChildThatThenEnds) {
  std::array<int, 2> device{};
  ASSERT_EQ(::pipe(device.data()), 0);
  const auto leave = [&] {
    std::array<int, 2> output{};
    if (::pipe(output.data()) != 0) std::_Exit(1);
    const std::string name =
        std::filesystem::read_symlink(formatted("/proc/self/fd/{}", device[1]));
    std::array<int, 2> other_device{};
    if (::pipe(other_device.data()) != 0) std::_Exit(1);
    const std::string other =
        std::filesystem::read_symlink(formatted("/proc/self/fd/{}", other_device[1]));
    os::close_after_exit([&](const std::string& path) { return path == name || path == other; });
    ::close(output[1]);
    ::close(other_device[1]);
    std::_Exit(ends_within(output[0], 10'000) && !ends_within(other_device[0], 50) ? 7 : 1);
  };
  EXPECT_EXIT(leave(), ::testing::ExitedWithCode(7), "");
  ::close(device[1]);
  EXPECT_TRUE(ends_within(device[0], 10'000));
  ::close(device[0]);
}

}  // namespace
}  // namespace vkmr::test
