#pragma once

#include "cli/commands_fixture.hpp"

namespace vkmr::test {

/// Has an Ed25519 key in the file `ed`, and an ECDSA key in `ec`.
class Logs : public Commands {
 protected:
  Logs() {
    ok("openssl genpkey -algorithm ed25519 -out ed; openssl genpkey -algorithm ec -pkeyopt "
       "ec_paramgen_curve:P-256 -out ec");
  }

  /// A command that makes the folder `log`, with a checkpoint that ed.01.vkey verifies.
  static std::string maker(const std::string& arguments) {
    return formatted("{} log --sign 01,example.com/log,ed {}",
                     shell_word((source_folder() / "tests/support/make_log.py").string()),
                     arguments);
  }

  /// Returns what an audit of it must print.
  std::string make_log(int size, const std::string& options = "") const {
    return formatted("origin example.com/log\nsize {}\nroot {}", size,
                     ok(maker(formatted("{} {}", size, options))));
  }

  /// Runs `check` while one bit of the file is changed. An offset below 0 counts from its end.
  void with_bit_changed(const std::string& name, int offset,
                        const std::function<void()>& check) const {
    SCOPED_TRACE(formatted("{} at {}", name, offset));
    const std::string bytes = shell_.read(name);
    std::string changed = bytes;
    changed.at(static_cast<std::size_t>(offset < 0 ? std::ssize(bytes) + offset : offset)) ^= 1;
    shell_.write(name, changed);
    check();
    shell_.write(name, bytes);
  }

  void expect_refusal(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_TRUE((outcome.status == 1 || outcome.status == 2) && outcome.out.empty()) << command;
  }

  const std::string audit_ = "vkmr verify --key ed.01.vkey --log log";
};

}  // namespace vkmr::test
