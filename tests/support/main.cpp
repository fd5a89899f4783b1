// GoogleTest's own main reports success when tests were skipped, or when none ran.

#include <gmock/gmock.h>

#include <cstdio>

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;  // As tests/CMakeLists.txt tells CTest.
  ::testing::InitGoogleMock(&argc, argv);
  if (const int status = RUN_ALL_TESTS(); status != 0) return status;
  const ::testing::UnitTest& tests = *::testing::UnitTest::GetInstance();
  if (tests.test_to_run_count() == 0) {
    std::puts("Skipped: no test on this machine matches the filter");
    return kSkipped;
  }
  return tests.skipped_test_count() > 0 ? kSkipped : 0;
}
