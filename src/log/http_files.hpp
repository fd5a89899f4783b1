#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "log/log_files.hpp"

namespace vkmr {

/// How a server is treated.
struct HttpPolicy {
  static constexpr unsigned kConnections = 8;

  /// How long to wait for a connection, or for a reply that brings less than 100 bytes a second.
  std::chrono::seconds stall{10};
  std::chrono::seconds whole_reply{300};
  /// After 429 or 5xx, each pause is twice as long as the last, or what Retry-After says.
  std::chrono::milliseconds first_pause{250};
  std::chrono::seconds longest_pause{120};
  unsigned tries_if_busy = 6;
  /// How often to try if a reply is cut or stalls.
  unsigned tries_if_broken = 2;
};

/// Reads the files below a URL through libcurl, which is loaded on first use. Throws InputError.
std::unique_ptr<LogFiles> open_http_files(const std::string& url, const HttpPolicy& policy = {});

}  // namespace vkmr
