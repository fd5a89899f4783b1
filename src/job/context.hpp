#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "job/run/engine_pool.hpp"
#include "os/process.hpp"

// What every operation is given besides its request.

namespace vkmr {

/// Takes what an operation has to say besides its result.
class Events {
 public:
  virtual ~Events() = default;

  /// Something was dropped, skipped or not checked.
  virtual void note(std::string_view /*message*/) {}
  /// Something that even a user who wants no notes should hear.
  virtual void warn(std::string_view /*message*/) {}
  /// One input has failed, and the operation goes on with the others.
  virtual void fail(const Error& /*error*/) {}
  /// Must call `work`. Meanwhile, any thread may call `progress`.
  virtual void watch(const std::function<ReadProgress()>& /*progress*/,
                     const std::function<void()>& work) {
    work();
  }
  /// Returns once a short result could be published without waiting.
  virtual void wait_for_output() {}

  /// Gives the engine that the operation must use in place of this one.
  virtual std::shared_ptr<Engine> in_view(std::shared_ptr<Engine> engine) { return engine; }
  /// Work that no engine does should ask this often, from any thread, and then throw Cancelled.
  [[nodiscard]] virtual bool asks_to_stop() const { return false; }
  /// Whether the operation may set signal handlers.
  [[nodiscard]] virtual bool owns_process() const { return true; }
};

/// The gravest failure among several inputs, if any has failed.
using Failure = std::optional<ErrorKind>;

class Context {
 public:
  /// Both must outlive this. `turn` is set for the work on one of many trees.
  Context(EnginePool& engines, Events& events, TreeTurn* turn = nullptr)
      : engines_(engines), events_(events), turn_(turn) {}

  [[nodiscard]] Events& events() const { return events_; }
  [[nodiscard]] const EngineChoice& choice() const { return engines_.choice(); }
  [[nodiscard]] std::shared_ptr<Engine> engine_for(const Scheme& scheme) const {
    return events_.in_view(turn_ != nullptr ? turn_->engine_for(scheme)
                                            : engines_.engine_for(scheme));
  }
  /// Whether other trees are being built at the same time.
  [[nodiscard]] bool runs_beside_others() const {
    return turn_ != nullptr && turn_->runs_beside_others();
  }
  /// The most threads for this work, if the user or the trees beside it set a limit.
  [[nodiscard]] std::optional<unsigned> most_threads() const {
    return runs_beside_others() ? turn_->share() : choice().tuning.threads;
  }
  /// How many threads may read a saved tree or a log.
  [[nodiscard]] unsigned reading_threads() const { return os::threads_within(most_threads()); }
  /// Returns once all earlier trees are delivered. This tree then has all threads.
  void wait_for_earlier_trees() const {
    if (turn_ != nullptr) turn_->wait_for_earlier_trees();
  }
  /// The same context with other events, which must outlive the result.
  [[nodiscard]] Context with_events(Events& events) const { return {engines_, events, turn_}; }

  /// Runs `delivery` once all earlier trees have delivered theirs. It must own what it uses.
  void deliver(std::function<void()> delivery) const {
    turn_ != nullptr ? turn_->deliver(std::move(delivery)) : delivery();
  }

  /// Lets the engines schedule trees that have nothing to do with each other. Each is built with a
  /// context of its own, whose events and deliveries come out in order.
  void build_trees(ManyTrees trees,
                   const std::function<void(std::size_t position, Context&)>& build) const;

 private:
  EnginePool& engines_;
  Events& events_;
  TreeTurn* turn_;
};

}  // namespace vkmr
