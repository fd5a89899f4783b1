#include "net/http_client.hpp"

#include <algorithm>
#include <utility>

#include "base/task_group.hpp"
#include "base/text.hpp"
#include "net/connection.hpp"

namespace vkmr {
namespace {

/// The status, and what a server that asks for fewer requests says about it.
std::string answer_in(const Reply& reply) {
  const std::string_view text = reply.status == 429 ? trimmed(reply.text) : "";
  return formatted("the server answers {}{}", reply.status,
                   text.empty() ? "" : formatted(" ('{}')", printable(start_of(text, 300))));
}

void check_reply(const Reply& reply, bool has_range) {
  // Storage services answer 403 for a name that they do not have.
  if (reply.status == 403 || reply.status == 404 || reply.status == 410)
    throw MissingFileError("it is missing: {}", answer_in(reply));
  if (reply.end != Reply::End::whole && (reply.end == Reply::End::unreachable || reply.status == 0))
    throw UnreachableError("cannot download: {}", printable(reply.cause));
  if (reply.end != Reply::End::whole && reply.status < 400)
    throw InputError("cannot download: {}", printable(reply.cause));
  if (reply.status != 200 && !(has_range && (reply.status == 206 || reply.status == 416)))
    throw InputError("{}", answer_in(reply));
}

}  // namespace

bool is_url(std::string_view place) {
  const std::string start = lower_case(place.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

std::string without_password(std::string place) {
  if (!is_url(place)) return place;
  const std::size_t host = place.find("//") + 2;
  const std::size_t at = place.rfind('@', place.find('/', host));
  return at == std::string::npos ? place : place.erase(host, at + 1 - host);
}

HttpClient::HttpClient(std::string_view url, HttpPolicy policy) : policy_(std::move(policy)) {
  const bool is_secure = lower_case(url).starts_with("https");
  while (idle_.size() < HttpPolicy::kConnections)
    idle_.push_back(make_connection(policy_, is_secure, cancelled_));
}

HttpClient::~HttpClient() = default;

void HttpClient::get(const Download& download) {
  unsigned busy = 0;
  unsigned broken = 0;
  std::uint64_t successes = successes_;
  for (std::optional<ByteRange> range = download.range();;) {
    const Reply reply = try_once(download, compresses_ranges_ ? std::nullopt : range);
    if (reply.is_busy()) {
      // While other requests get through, a limit on their rate is no reason to give up.
      if (reply.status == 429 && std::exchange(successes, successes_) != successes_) busy = 0;
      slow_down(reply, ++busy);
    } else if (reply.end == Reply::End::compressed_range && !compresses_ranges_.exchange(true)) {
      continue;
    } else if (reply.end != Reply::End::broken && reply.end != Reply::End::compressed_range) {
      check_reply(reply, range.has_value());
      ++successes_;
      return;
    }
    const std::optional<ByteRange> earlier = std::exchange(range, download.range());
    if (range != earlier) broken = 0;
    if (range == earlier && !reply.is_busy() && ++broken >= policy_.tries_if_broken)
      return check_reply(reply, false);
  }
}

void HttpClient::slow_down(const Reply& reply, unsigned tries) {
  if (tries == policy_.tries_if_busy)
    throw InputError("{} after {} tries", answer_in(reply), tries);
  if (reply.retry_after > policy_.longest_pause)
    throw InputError("{}, and asks to wait for {} s", answer_in(reply), reply.retry_after.count());
  const auto pause = std::max<std::chrono::milliseconds>(policy_.first_pause * (1U << (tries - 1)),
                                                         reply.retry_after);

  const MutexLock lock(mutex_);
  const Clock::time_point now = Clock::now();
  // Requests that were under way together are refused together, and count once.
  if (reply.status == 429 && next_request_ <= now + spacing_)
    spacing_ = std::clamp<std::chrono::microseconds>(2 * spacing_, std::chrono::milliseconds(4),
                                                     std::chrono::seconds(1));
  next_request_ = std::max<Clock::time_point>(next_request_, now + pause);
}

Reply HttpClient::try_once(const Download& download, std::optional<ByteRange> range) {
  MutexLock lock(mutex_);
  while (!cancelled_ && (idle_.empty() || Clock::now() < next_request_)) {
    idle_.empty() ? changed_.wait(lock)
                  : void(changed_.wait_until(lock, Clock::time_point(next_request_)));
  }
  if (cancelled_) throw Cancelled();
  next_request_ = Clock::now() + spacing_;
  spacing_ = spacing_ * 15 / 16;
  // The one that was used last is the likeliest to be open.
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();

  const ScopeExit give_back([&] {
    const MutexLock again(mutex_);
    idle_.push_back(std::move(connection));
    changed_.notify_all();
  });
  Reply reply = connection->get(download, range);
  if (cancelled_) throw Cancelled();
  received_ += reply.received;
  return reply;
}

void HttpClient::cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  changed_.notify_all();
}

}  // namespace vkmr
