#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "net/http_client.hpp"

namespace vkmr {

struct Reply {
  enum class End { whole, broken, unreachable, failed, compressed_range };

  End end = End::whole;
  /// The server's status, or that of a proxy which has refused to connect. 0 if there is none.
  long status = 0;
  std::chrono::seconds retry_after{0};
  /// Why it is not whole.
  std::string cause;
  /// The start of a reply that is an error.
  std::string text;
  /// The bytes of the file as they were sent.
  std::uint64_t received = 0;

  [[nodiscard]] bool is_busy() const { return status == 408 || status == 429 || status / 100 == 5; }
};

/// A connection to a server, which stays open from one request to the next.
class Connection {
 public:
  virtual ~Connection() = default;
  /// Throws only what the download's `take` throws, or InputError for damaged gzip.
  virtual Reply get(const Download& download, std::optional<ByteRange> range) = 0;
};

/// With `is_secure`, no redirect leads to plain HTTP. A request ends soon after `cancelled` is set.
std::unique_ptr<Connection> make_connection(const HttpPolicy& policy, bool is_secure,
                                            const std::atomic<bool>& cancelled);

}  // namespace vkmr
