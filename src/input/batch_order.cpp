#include "input/batch_order.hpp"

#include "base/task_group.hpp"
#include "input/line_error.hpp"

namespace vkmr {

Ticket& Ticket::operator=(Ticket&& other) noexcept {
  if (this == &other) return *this;
  if (order_ != nullptr) order_->finish(*this);
  order_ = std::exchange(other.order_, nullptr);
  sequence_ = other.sequence_;
  input_size = other.input_size;
  input_end = other.input_end;
  return *this;
}

Ticket::~Ticket() {
  if (order_ != nullptr) order_->finish(*this);
}

Tally Ticket::before() const {
  const MutexLock lock(order_->mutex_);
  while (!order_->cancelled_ && order_->unsummed_ < sequence_) order_->advanced_.wait(lock);
  if (order_->cancelled_) throw Cancelled();
  return order_->entry(sequence_).before;
}

void Ticket::count(const Tally& found) const { order_->count(*this, found, nullptr); }

void Ticket::fail(std::exception_ptr error) const { order_->count(*this, {}, std::move(error)); }

Ticket BatchOrder::issue() {
  const MutexLock lock(mutex_);
  entries_.push_back({.before = total_});
  return {*this, oldest_ + entries_.size() - 1};
}

std::uint64_t BatchOrder::next_sequence() const {
  const MutexLock lock(mutex_);
  return oldest_ + entries_.size();
}

void BatchOrder::count(const Ticket& ticket, const Tally& found, std::exception_ptr error) {
  const std::uint64_t sequence = ticket.sequence();
  const MutexLock lock(mutex_);
  if (entry(sequence).own) return;
  entry(sequence).own = found;
  entry(sequence).input_end = ticket.input_end;
  if (error && (!failure_ || sequence < failure_->sequence)) {
    failure_ = Failure{sequence, std::move(error)};
  }
  if (sequence != unsummed_) return;

  for (; unsummed_ < oldest_ + entries_.size(); ++unsummed_) {
    Entry& next = entry(unsummed_);
    next.before = total_;
    if (!next.own) break;
    if (failure_ && failure_->sequence == unsummed_) failure_->lines_before = total_.lines;
    total_ += *next.own;
    if (on_milestone_ && next.input_end > 0) on_milestone_({total_, next.input_end});
  }
  advanced_.notify_all();
}

void BatchOrder::finish(const Ticket& ticket) noexcept {
  finished_bytes_ += ticket.input_size;
  const MutexLock lock(mutex_);
  Entry& finished = entry(ticket.sequence());
  finished.is_finished = true;
  if (!finished.own) {
    cancelled_ = true;
    advanced_.notify_all();
  }
  for (; oldest_ < unsummed_ && entries_.front().is_finished; ++oldest_) entries_.pop_front();
}

Tally BatchOrder::total() const {
  const MutexLock lock(mutex_);
  return total_;
}

void BatchOrder::on_milestones(OnMilestone notify) {
  const MutexLock lock(mutex_);
  on_milestone_ = std::move(notify);
}

void BatchOrder::add(const Tally& more) {
  const MutexLock lock(mutex_);
  total_ += more;
}

bool BatchOrder::has_failure() const {
  const MutexLock lock(mutex_);
  return failure_.has_value();
}

void BatchOrder::throw_failure() const {
  const MutexLock lock(mutex_);
  if (!failure_) return;
  try {
    std::rethrow_exception(failure_->error);
  } catch (const LineError& error) {
    // After a cancellation, some earlier batch may never have been counted.
    if (!failure_->lines_before) throw InputError("{}", error.cause_in_line());
    throw error.after(*failure_->lines_before);
  }
}

void BatchOrder::cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  advanced_.notify_all();
}

void BatchOrder::reset(const Tally& total) {
  const MutexLock lock(mutex_);
  unsummed_ = oldest_ += entries_.size();
  entries_.clear();
  total_ = total;
  cancelled_ = false;
  failure_.reset();
}

}  // namespace vkmr
