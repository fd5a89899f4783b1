#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

#include "base/format.hpp"
#include "engines/samples.hpp"
#include "support/oracle.hpp"
#include "support/shell_test.hpp"

namespace vkmr::test {

using ::testing::HasSubstr;

inline constexpr SchemeId kScheme = SchemeId::bitcoin;

/// For the next Vulkan instance, here or in a command.
inline void set_layer(const std::string& device, const std::string& fault = "") {
  // NOLINTBEGIN(concurrency-mt-unsafe): no engine is at work
  ::setenv("VKMR_TEST_DEVICE", device.c_str(), 1);
  ::setenv("VKMR_TEST_FAULT", fault.c_str(), 1);
  // NOLINTEND(concurrency-mt-unsafe)
}

/// What goes before `vkmr` to run it with that setting of the I/O shim, if any, and with signals
/// as in a terminal, however the tests were started.
inline std::string with_shim(const std::string& fault) {
  return formatted("env --default-signal=INT,PIPE,TERM,XFSZ {} VKMR_TEST_IO={} ",
                   fault.empty() ? "" : "LD_PRELOAD=" + shell_word(VKMR_IO_SHIM), fault);
}

/// Gives vkmr the folder `cache`. The driver keeps its own, which spares the test its compiler.
inline const std::string kOwnCache =
    "MESA_SHADER_CACHE_DIR=$XDG_CACHE_HOME XDG_CACHE_HOME=$PWD/cache ";

inline constexpr int kKilledBySigint = 128 + 2;
inline constexpr int kKilledBySigpipe = 128 + 13;

/// Lines, and their root by an independent implementation.
struct Sample {
  explicit Sample(std::vector<std::string> records) {
    // Controls would get the warning for binary data.
    for (std::string& record : records) {
      std::replace_if(
          record.begin(), record.end(), [](std::uint8_t byte) { return byte < ' '; }, '.');
    }
    text = lines_of(records);
    root = format_digest(oracle::root(kScheme, records));
  }

  std::string text;
  std::string root;
};

/// Runs the real program in a folder whose file `in` has a sample.
class Program : public ShellTest {
 protected:
  Program() {
    set_layer("");
    shell_.write("in", sample().text);
  }

  static const Sample& sample() {
    static const Sample kept(random_records(6000, 200));
    return kept;
  }

  /// A command that hangs ends with status 124.
  [[nodiscard]] Outcome run(const std::string& command) const final {
    return shell_.run("timeout 300 bash -o pipefail -c " + shell_word(command));
  }

  void expect_root(const std::string& command, const std::string& root = sample().root) const {
    SCOPED_TRACE(command);
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, root + "\n");
    EXPECT_EQ(outcome.err, "");
  }
};

}  // namespace vkmr::test
