#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/mutex.hpp"

namespace vkmr {

bool is_url(std::string_view place);
/// A file's name or a URL, for messages.
std::string without_password(std::string place);

/// There is no file at that path.
class MissingFileError : public InputError {
 public:
  using InputError::InputError;
};

/// No server has answered at that address.
class UnreachableError : public InputError {
 public:
  using InputError::InputError;
};

/// How a server is treated.
struct HttpPolicy {
  static constexpr unsigned kConnections = 8;

  /// How long to wait for a connection, or for a reply that brings less than 100 bytes a second.
  std::chrono::seconds stall{10};
  /// 0 sets no limit.
  std::chrono::seconds whole_reply{300};
  /// After 408, 429 or 5xx, each pause is twice as long as the last, or what Retry-After says.
  std::chrono::milliseconds first_pause{250};
  std::chrono::seconds longest_pause{120};
  unsigned tries_if_busy = 6;
  /// How often to try if a reply is cut or stalls, and brings nothing new.
  unsigned tries_if_broken = 2;
  /// How the server's operator can reach the user. It goes into the User-Agent.
  std::string contact;
};

struct Download {
  std::string url;
  /// Asked before each try for the bytes that are still wanted. Nothing means the whole file.
  std::function<std::optional<ByteRange>()> range;
  /// Gets the file's bytes with their offset, and returns whether it wants more. A server may send
  /// more than the range, and a further try may go back.
  std::function<bool(std::uint64_t offset, Bytes)> take;
};

class Connection;
struct Reply;

/// Downloads from one server through libcurl, which is loaded on first use. Safe from several
/// threads. Failures throw InputError, and the caller adds the name.
class HttpClient {
 public:
  /// `url` is any on that server.
  HttpClient(std::string_view url, HttpPolicy policy);
  ~HttpClient();

  /// Gives nothing for a range that begins after the file's end.
  void get(const Download& download);
  /// Makes downloads, now or later, throw Cancelled.
  void cancel();

  /// The bytes of all files as they were sent.
  [[nodiscard]] std::uint64_t received() const { return received_; }

 private:
  using Clock = std::chrono::steady_clock;

  Reply try_once(const Download& download, std::optional<ByteRange> range);
  void slow_down(const Reply& reply, unsigned tries);

  HttpPolicy policy_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<std::uint64_t> received_ = 0;
  std::atomic<std::uint64_t> successes_ = 0;
  /// Set once the server has sent a range of compressed data, which is of no use.
  std::atomic<bool> compresses_ranges_ = false;

  Mutex mutex_;
  Condition changed_;
  std::vector<std::unique_ptr<Connection>> idle_ VKMR_GUARDED_BY(mutex_);
  Clock::time_point next_request_ VKMR_GUARDED_BY(mutex_);
  /// The least time between two requests. It grows while the server asks for fewer.
  std::chrono::microseconds spacing_ VKMR_GUARDED_BY(mutex_){0};
};

}  // namespace vkmr
