#include "input/batch_source.hpp"

#include <exception>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/task_group.hpp"

namespace vkmr {

std::optional<Batch> BatchSource::next(BatchRoom& room) {
  MutexLock in_line(next_in_line_);
  wait_awake_for_claim();
  MutexLock lock(claiming_);
  is_claiming_ = true;
  in_line.unlock();

  if (cancelled_) throw Cancelled();
  if (order_.has_failure()) return std::nullopt;

  Filler fill;
  try {
    const Stopwatch clock;
    fill = claim(room);
    last_claim_seconds_ = clock.seconds();
    claiming_seconds_ = claiming_seconds_ + last_claim_seconds_;
  } catch (const Error&) {
    return fail(order_.issue());
  } catch (const Cancelled&) {
    if (cancelled_ || !order_.has_failure()) throw;
  }
  is_claiming_ = false;
  if (!fill) return std::nullopt;
  Batch batch = start_batch(order_.issue());
  lock.unlock();

  try {
    fill(batch);
  } catch (const Error&) {
    return fail(std::move(batch.ticket));
  }
  if (content_ != Content::lines) batch.ticket.count(batch.tally);
  return batch;
}

void BatchSource::wait_awake_for_claim() const {
  constexpr double kLongestWait = 0.001;
  if (!is_claiming_ || last_claim_seconds_ > kLongestWait) return;
  for (const Stopwatch clock; is_claiming_ && clock.seconds() < kLongestWait;)
    std::this_thread::yield();
}

Batch BatchSource::start_batch(Ticket ticket) const {
  return {.ticket = std::move(ticket), .content = content_, .framing = framing_};
}

Batch BatchSource::fail(Ticket ticket) {
  ticket.fail(std::current_exception());
  // Another thread may be waiting for a pipe that has gone silent.
  interrupt();
  return start_batch(std::move(ticket));
}

std::function<void()> BatchSource::bookmark() {
  std::function<void()> rewind_claims = bookmark_claims();
  if (!rewind_claims) return nullptr;
  return [this, rewind_claims = std::move(rewind_claims), total = tally()] {
    rewind_claims();
    order_.reset(total);
    cancelled_ = false;
  };
}

void BatchSource::cancel() {
  cancelled_ = true;
  order_.cancel();
  interrupt();
}

}  // namespace vkmr
