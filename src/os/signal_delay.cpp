#include "os/signal_delay.hpp"

#include <array>
#include <atomic>
#include <csignal>

#include "base/task_group.hpp"

namespace vkmr::os {
namespace {

#ifdef _WIN32
constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGBREAK};
#else
constexpr std::array kEndingSignals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                    SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
#endif

// A handler notes the signal here, since a signal mask would not cover the threads of a driver.
std::atomic<int> waiting_signal = 0;

void note_signal(int signal) { waiting_signal = signal; }

}  // namespace

// NOLINTBEGIN(performance-no-int-to-ptr): SIG_IGN is such a cast
SignalDelay::SignalDelay() {
  waiting_signal = 0;
  replaced_.reserve(kEndingSignals.size());
  for (const int signal : kEndingSignals) {
    const auto earlier = std::signal(signal, note_signal);
    if (earlier == SIG_IGN) std::signal(signal, earlier);
    replaced_.emplace_back(signal, earlier);
  }
}
// NOLINTEND(performance-no-int-to-ptr)

SignalDelay::~SignalDelay() {
  for (const auto& [signal, earlier] : replaced_) std::signal(signal, earlier);
  if (!replaced_.empty() && waiting_signal != 0) std::raise(waiting_signal);
}

void SignalDelay::check() {
  if (waiting_signal != 0) throw Cancelled();
}

}  // namespace vkmr::os
