#include "net/connection.hpp"

#ifdef VKMR_HAS_CURL
#include <curl/curl.h>
#endif

#include <array>
#include <exception>
#include <utility>
#include <vector>

#include "archive/decoder.hpp"
#include "base/text.hpp"
#include "os/process.hpp"
#include "os/shared_library.hpp"
#include "os/threads.hpp"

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

Reply::End end_of(CURLcode outcome) {
  switch (outcome) {
    case CURLE_OK:
      return Reply::End::whole;
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return Reply::End::broken;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_PEER_FAILED_VERIFICATION:
      return Reply::End::unreachable;
    default:
      return Reply::End::failed;
  }
}

/// Takes one reply from libcurl, and passes the file's bytes on.
class ReplyReader {
 public:
  explicit ReplyReader(const Download& download) : download_(download) {}

  void add_header(std::string_view raw) {
    const std::string line = lower_case(trimmed(raw));
    const auto number_after = [&](std::size_t at) {
      return parse_unsigned(line.substr(at, line.find_first_not_of("0123456789", at) - at));
    };
    if (line.starts_with("http/")) {
      // A redirect or a proxy has had its own headers before.
      reply_.status = static_cast<long>(number_after(line.find(' ') + 1).value_or(0));
      offset_ = 0;
      is_gzipped_ = false;
    } else if (line.starts_with("content-encoding:")) {
      is_gzipped_ = line.ends_with("gzip");
    } else if (line.starts_with("content-range:") && reply_.status == 206) {
      offset_ = number_after(std::min(line.find_first_of("0123456789"), line.size())).value_or(0);
    }
  }

  /// Returns whether to go on.
  bool add_body(Bytes bytes) noexcept {
    try {
      has_stopped_ = !take(bytes);
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !has_stopped_ && !failure_;
  }

  Reply finish(CURLcode outcome, std::string cause) && {
    if (failure_) std::rethrow_exception(failure_);
    if (has_stopped_) return std::move(reply_);
    reply_.end = end_of(outcome);
    reply_.cause = std::move(cause);
    if (outcome == CURLE_OK && inflater_ && !inflater_->may_end()) {
      reply_.end = Reply::End::broken;
      reply_.cause = "the gzip data is cut short";
    }
    return std::move(reply_);
  }

 private:
  bool take(Bytes bytes) {
    if (reply_.status != 200 && reply_.status != 206) {
      if (!is_gzipped_) reply_.text += text_of(bytes);
      return (skipped_ += bytes.size()) < 16 * kKiB;
    }
    reply_.received += bytes.size();
    if (!is_gzipped_) return pass_on(bytes);
    if (reply_.status == 206) {
      reply_.end = Reply::End::compressed_range;
      return false;
    }
    // libcurl's own inflater stops after the first member.
    if (!inflater_) inflater_ = decoder_for(Compression::gzip);
    inflated_.resize(64 * kKiB);
    for (std::size_t written = 0;
         !bytes.empty() || (written == inflated_.size() && !inflater_->may_end());) {
      const Decoder::Step step = inflater_->decode(bytes, inflated_);
      bytes = bytes.subspan(step.taken);
      written = step.written;
      if (!pass_on(Bytes(inflated_).first(written))) return false;
    }
    return true;
  }

  bool pass_on(Bytes bytes) {
    return bytes.empty() || download_.take(std::exchange(offset_, offset_ + bytes.size()), bytes);
  }

  const Download& download_;
  Reply reply_;
  std::uint64_t offset_ = 0;
  std::size_t skipped_ = 0;
  bool is_gzipped_ = false;
  std::unique_ptr<Decoder> inflater_;
  std::vector<std::uint8_t> inflated_;
  bool has_stopped_ = false;
  std::exception_ptr failure_;
};

class CurlConnection final : public Connection {
 public:
  CurlConnection(const HttpPolicy& policy, bool is_secure, const std::atomic<bool>& cancelled)
      : cancelled_(cancelled) {
    if (!handle_) throw InputError("libcurl has no handle to give");
    set(CURLOPT_NOSIGNAL, 1L);
    const std::string contact = policy.contact.empty() ? "" : formatted(" (+{})", policy.contact);
    set(CURLOPT_USERAGENT, formatted("vkmr/{}{}", VKMR_VERSION, contact).c_str());
    set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(policy.stall.count()));
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(policy.stall.count()));
    set(CURLOPT_LOW_SPEED_LIMIT, 100L);
    set(CURLOPT_TIMEOUT, static_cast<long>(policy.whole_reply.count()));
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 5L);
    // CURLOPT_REDIR_PROTOCOLS, which newer headers deprecate for one that older libraries lack.
    constexpr auto kRedirectProtocols = static_cast<CURLoption>(182);
    set(kRedirectProtocols, long{is_secure ? CURLPROTO_HTTPS : CURLPROTO_HTTPS | CURLPROTO_HTTP});
    choose_certificates();
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_HEADERFUNCTION, &take_header);
    set(CURLOPT_WRITEFUNCTION, &take_body);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &asks_to_stop);
    set(CURLOPT_XFERINFODATA, this);
  }
  CurlConnection(const CurlConnection&) = delete;
  CurlConnection& operator=(const CurlConnection&) = delete;
  ~CurlConnection() override {
    const os::BrokenPipeGuard guard;
    handle_.reset();
  }

  Reply get(const Download& download, std::optional<ByteRange> range) override {
    ReplyReader reader(download);
    cause_.front() = '\0';
    set(CURLOPT_URL, download.url.c_str());
    set(CURLOPT_RANGE, range ? formatted("{}-{}", range->begin, range->end - 1).c_str() : nullptr);
    set(CURLOPT_ACCEPT_ENCODING, range ? "identity" : "gzip, identity");
    set(CURLOPT_HEADERDATA, &reader);
    set(CURLOPT_WRITEDATA, &reader);
    // With CURLOPT_NOSIGNAL, libcurl leaves it to its caller to survive a peer that has hung up.
    const os::BrokenPipeGuard guard;
    const CURLcode outcome = curl_.curl_easy_perform(handle_.get());
    Reply reply = std::move(reader).finish(
        outcome, cause_.front() != '\0' ? cause_.data() : curl_.curl_easy_strerror(outcome));
    curl_off_t seconds = 0;
    curl_.curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &seconds);
    reply.retry_after = std::chrono::seconds(seconds);
    return reply;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    const CURLcode outcome = curl_.curl_easy_setopt(handle_.get(), option, value);
    if (outcome != CURLE_OK) throw InputError("libcurl: {}", curl_.curl_easy_strerror(outcome));
  }

  /// If either variable is set, the system's own certificates are not trusted.
  void choose_certificates() {
    const std::optional<std::string> file = os::environment("SSL_CERT_FILE");
    const std::optional<std::string> folder = os::environment("SSL_CERT_DIR");
    if (!file && !folder) return;
    set(CURLOPT_CAINFO, file ? file->c_str() : nullptr);
    if (folder) return set(CURLOPT_CAPATH, folder->c_str());
    // Some builds of libcurl have no such folder to forget.
    curl_.curl_easy_setopt(handle_.get(), CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }

  static std::size_t take_header(const char* bytes, std::size_t /*one*/, std::size_t size,
                                 void* reader) noexcept {
    try {
      static_cast<ReplyReader*>(reader)->add_header({bytes, size});
      return size;
    } catch (const std::exception&) {
      return 0;
    }
  }

  static std::size_t take_body(const char* bytes, std::size_t /*one*/, std::size_t size,
                               void* reader) {
    return static_cast<ReplyReader*>(reader)->add_body(bytes_of({bytes, size})) ? size : 0;
  }

  static int asks_to_stop(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<CurlConnection*>(self)->cancelled_ ? 1 : 0;
  }

  const Libcurl& curl_ = libcurl();
  const std::atomic<bool>& cancelled_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_.curl_easy_init(), curl_.curl_easy_cleanup};
};

}  // namespace

std::unique_ptr<Connection> make_connection(const HttpPolicy& policy, bool is_secure,
                                            const std::atomic<bool>& cancelled) {
  return std::make_unique<CurlConnection>(policy, is_secure, cancelled);
}
#else
std::unique_ptr<Connection> make_connection(const HttpPolicy& /*policy*/, bool /*is_secure*/,
                                            const std::atomic<bool>& /*cancelled*/) {
  throw InputError("this vkmr was built without libcurl, so it reads no URL");
}
#endif

}  // namespace vkmr
