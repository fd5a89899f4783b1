#include "input/batch_source.hpp"

#include <exception>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/task_group.hpp"

namespace vkmr {

std::optional<Batch> BatchSource::next(BatchRoom& room) {
  ClaimLock::Hold hold(claiming_);
  if (cancelled_) throw Cancelled();
  if (order_.has_failure()) return std::nullopt;

  Filler fill;
  try {
    const Stopwatch clock;
    fill = claim(room);
    claiming_seconds_ = claiming_seconds_ + clock.seconds();
    claiming_.note_claim(claimed_quickly());
  } catch (const Error&) {
    return fail(order_.issue());
  } catch (const Cancelled&) {
    if (cancelled_ || !order_.has_failure()) throw;
  }
  if (!fill) return std::nullopt;
  Batch batch = start_batch(order_.issue());
  hold.release();

  try {
    fill(batch);
  } catch (const Error&) {
    return fail(std::move(batch.ticket));
  }
  if (content_ != Content::lines) batch.ticket.count(batch.tally);
  return batch;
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
