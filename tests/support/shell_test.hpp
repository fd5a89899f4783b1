#pragma once

#include <gmock/gmock.h>

#include <string>

#include "support/shell.hpp"

namespace vkmr::test {

/// A test that runs the real programs in a folder of its own.
class ShellTest : public ::testing::Test {
 protected:
  [[nodiscard]] virtual Outcome run(const std::string& command) const = 0;

  /// What a command that must succeed prints.
  std::string ok(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.out;
  }

  /// The command must print nothing but a message that has `cause`.
  void fails(const std::string& command, int status, const std::string& cause) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, status) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(cause)) << command;
  }

  Shell shell_;
};

}  // namespace vkmr::test
