#include "log/http_files.hpp"

#ifdef VKMR_HAS_CURL
#include <curl/curl.h>
#endif

#include <array>
#include <atomic>
#include <cstdlib>

#include <algorithm>
#include "base/error.hpp"
#include "base/task_group.hpp"
#include "base/text.hpp"
#include "os/shared_library.hpp"

namespace vkmr {
#ifdef VKMR_HAS_CURL
namespace {

struct Libcurl {
  os::SharedLibrary library{"URLs need libcurl",
                            {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"}};
  VKMR_FUNCTION_OF(library, curl_global_init);
  VKMR_FUNCTION_OF(library, curl_easy_init);
  VKMR_FUNCTION_OF(library, curl_easy_cleanup);
  VKMR_FUNCTION_OF(library, curl_easy_setopt);
  VKMR_FUNCTION_OF(library, curl_easy_perform);
  VKMR_FUNCTION_OF(library, curl_easy_getinfo);
  VKMR_FUNCTION_OF(library, curl_easy_strerror);
  CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
};

const Libcurl& libcurl() {
  static const Libcurl curl;
  if (curl.started != CURLE_OK) throw InputError("libcurl does not start");
  return curl;
}

struct Reply {
  CURLcode outcome = CURLE_OK;
  long status = 0;
  std::chrono::seconds retry_after{0};
  std::string cause;

  [[nodiscard]] bool is_busy() const { return status == 429 || status / 100 == 5; }
  [[nodiscard]] bool is_broken() const {
    return outcome == CURLE_PARTIAL_FILE || outcome == CURLE_GOT_NOTHING ||
           outcome == CURLE_RECV_ERROR || outcome == CURLE_SEND_ERROR ||
           outcome == CURLE_OPERATION_TIMEDOUT || outcome == CURLE_HTTP2 ||
           outcome == CURLE_HTTP2_STREAM;
  }
};

/// A connection to the server, which stays open from one request to the next.
class Connection {
 public:
  Connection(const HttpPolicy& policy, bool is_secure, const std::atomic<bool>& cancelled)
      : cancelled_(cancelled) {
    if (!handle_) throw InputError("libcurl has no handle to give");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "vkmr/" VKMR_VERSION);
    set(CURLOPT_ACCEPT_ENCODING, "gzip, identity");
    set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(policy.stall.count()));
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(policy.stall.count()));
    set(CURLOPT_LOW_SPEED_LIMIT, 100L);
    set(CURLOPT_TIMEOUT, static_cast<long>(policy.whole_reply.count()));
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 5L);
    // CURLOPT_REDIR_PROTOCOLS, which newer headers deprecate for one that older libraries lack.
    constexpr auto kRedirectProtocols = static_cast<CURLoption>(182);
    set(kRedirectProtocols, long{is_secure ? CURLPROTO_HTTPS : CURLPROTO_HTTPS | CURLPROTO_HTTP});
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets any.
    if (const char* roots = std::getenv("SSL_CERT_FILE"); roots != nullptr && *roots != '\0')
      set(CURLOPT_CAINFO, roots);
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, &take_bytes);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &asks_to_stop);
    set(CURLOPT_XFERINFODATA, this);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// The outcome is CURLE_WRITE_ERROR if the body, once inflated, exceeds `limit`.
  Reply get(const std::string& url, std::size_t limit, FileBuffer& body) {
    body.resize(0);
    body_ = &body;
    limit_ = limit;
    cause_.front() = '\0';
    set(CURLOPT_URL, url.c_str());
    Reply reply{.outcome = curl_.curl_easy_perform(handle_.get())};
    curl_off_t seconds = 0;
    curl_.curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &reply.status);
    curl_.curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &seconds);
    reply.retry_after = std::chrono::seconds(seconds);
    reply.cause = cause_.front() != '\0' ? cause_.data() : curl_.curl_easy_strerror(reply.outcome);
    return reply;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    const CURLcode outcome = curl_.curl_easy_setopt(handle_.get(), option, value);
    if (outcome != CURLE_OK) throw InputError("libcurl: {}", curl_.curl_easy_strerror(outcome));
  }

  static std::size_t take_bytes(const char* bytes, std::size_t /*one*/, std::size_t size,
                                void* self) {
    const Connection& connection = *static_cast<Connection*>(self);
    const std::size_t before = connection.body_->bytes().size();
    if (size > connection.limit_ - before) return 0;
    try {
      std::copy_n(bytes, size, connection.body_->resize(before + size).data() + before);
      return size;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

  static int asks_to_stop(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Connection*>(self)->cancelled_ ? 1 : 0;
  }

  const Libcurl& curl_ = libcurl();
  const std::atomic<bool>& cancelled_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  FileBuffer* body_ = nullptr;
  std::size_t limit_ = 0;
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_.curl_easy_init(), curl_.curl_easy_cleanup};
};

class HttpFiles final : public LogFiles {
 public:
  HttpFiles(std::string url, const HttpPolicy& policy) : url_(std::move(url)), policy_(policy) {
    if (!url_.ends_with('/')) url_ += '/';
    const bool is_secure = lower_case(url_).starts_with("https");
    while (idle_.size() < HttpPolicy::kConnections)
      idle_.push_back(std::make_unique<Connection>(policy, is_secure, cancelled_));
  }

  void read(const std::string& path, std::size_t limit, FileBuffer& into) const override {
    unsigned busy = 0;
    unsigned broken = 0;
    while (true) {
      const Reply reply = get(url_ + path, limit, into);
      if (reply.is_busy()) {
        if (++busy == policy_.tries_if_busy)
          throw InputError("the server answers {} after {} tries", reply.status, busy);
        if (reply.retry_after > policy_.longest_pause) {
          throw InputError("the server answers {}, and asks to wait for {} s", reply.status,
                           reply.retry_after.count());
        }
        pause_all(std::max<std::chrono::milliseconds>(policy_.first_pause * (1U << (busy - 1)),
                                                      std::max(reply.retry_after, {})));
      } else if (!reply.is_broken() || ++broken == policy_.tries_if_broken) {
        return check(reply, limit);
      }
    }
  }

  void cancel() const override {
    const MutexLock lock(mutex_);
    cancelled_ = true;
    changed_.notify_all();
  }

 private:
  using Clock = std::chrono::steady_clock;

  static void check(const Reply& reply, std::size_t limit) {
    // Storage services answer 403 for a name that they do not have.
    if (reply.status == 403 || reply.status == 404 || reply.status == 410) {
      throw MissingFileError("it is missing: the server answers {}", reply.status);
    }
    if (reply.outcome == CURLE_WRITE_ERROR && reply.status == 200) refuse_large_file(limit);
    if (reply.outcome != CURLE_OK && reply.status < 400)
      throw InputError("cannot download: {}", printable(reply.cause));
    if (reply.status != 200) throw InputError("the server answers {}", reply.status);
  }

  Reply get(const std::string& url, std::size_t limit, FileBuffer& into) const {
    MutexLock lock(mutex_);
    while (!cancelled_ && (idle_.empty() || Clock::now() < paused_until_)) {
      idle_.empty() ? changed_.wait(lock)
                    : void(changed_.wait_until(lock, Clock::time_point(paused_until_)));
    }
    if (cancelled_) throw Cancelled();
    // The one that was used last is the likeliest to be open.
    std::unique_ptr<Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    Reply reply = connection->get(url, limit, into);
    lock.lock();
    idle_.push_back(std::move(connection));
    changed_.notify_all();
    if (cancelled_) throw Cancelled();
    return reply;
  }

  void pause_all(std::chrono::milliseconds pause) const {
    const MutexLock lock(mutex_);
    paused_until_ = std::max<Clock::time_point>(paused_until_, Clock::now() + pause);
  }

  std::string url_;
  HttpPolicy policy_;
  mutable std::atomic<bool> cancelled_ = false;
  mutable Mutex mutex_;
  mutable Condition changed_;
  mutable std::vector<std::unique_ptr<Connection>> idle_ VKMR_GUARDED_BY(mutex_);
  mutable Clock::time_point paused_until_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<LogFiles> open_http_files(const std::string& url, const HttpPolicy& policy) {
  return std::make_unique<HttpFiles>(url, policy);
}
#else
std::unique_ptr<LogFiles> open_http_files(const std::string& /*url*/,
                                          const HttpPolicy& /*policy*/) {
  throw InputError("this vkmr was built without libcurl, so it reads a log only from a folder");
}
#endif

}  // namespace vkmr
