// A process that ends while a GPU is opening.

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "base/stopwatch.hpp"
#include "engines/auto/gpu_opening.hpp"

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

}  // namespace
}  // namespace vkmr::test
