#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/format.hpp"
#include "support/oracle.hpp"
#include "support/shell_test.hpp"

namespace vkmr::test {

/// Runs the real programs in a folder that has the file abc.
class Commands : public ShellTest {
 protected:
  Commands() { shell_.write("abc", "a\nb\nc\n"); }

  static std::string hex_root(SchemeId scheme, const std::vector<std::string>& records) {
    return scheme_of(scheme).shown(oracle::root(scheme, records));
  }

  /// The root of what `seq COUNT` prints.
  static std::string counting_root(SchemeId scheme, int count) {
    std::vector<std::string> records;
    for (int i = 1; i <= count; ++i) records.push_back(std::to_string(i));
    return hex_root(scheme, records);
  }

  /// The `sh` blocks of a page of the manual as one script, which stops at a failure. With a
  /// `heading`, the script has only the blocks of that section.
  static std::string recipes_in(const std::string& page, std::string_view heading = "") {
    std::string text = read_file(source_folder() / "docs" / page);
    if (!heading.empty()) {
      text.erase(0, text.find(heading));
      text = text.substr(0, text.find("\n## "));
    }
    constexpr std::string_view kFence = "```sh\n";
    std::string script;
    for (std::size_t at = 0; (at = text.find(kFence, at)) != std::string::npos;) {
      at += kFence.size();
      script += text.substr(at, text.find("```", at) - at);
    }
    EXPECT_NE(script, "") << page;
    return "set -e\n" + script;
  }

  static std::string server() {
    return shell_word((source_folder() / "tests/cli/log_server.py").string());
  }

  /// While the command runs, $URL serves the folder that the arguments name, with their faults.
  static std::string with_server(const std::string& arguments, const std::string& command) {
    return formatted("rm -f requests; export no_proxy='*'; coproc {} {}; read -r URL <&$COPROC; {}",
                     server(), arguments, command);
  }

  /// $ROOT and $LOG_ROOT are the two roots of the file abc.
  [[nodiscard]] Outcome run(const std::string& command) const final {
    return shell_.run(formatted("ROOT={} LOG_ROOT={}; {}", hex_root(SchemeId::bitcoin, kAbc),
                                hex_root(SchemeId::rfc6962, kAbc), command));
  }

  const std::vector<std::string> kAbc{"a", "b", "c"};
};

}  // namespace vkmr::test
