#pragma once

#include <map>
#include <memory>
#include <utility>

#include "job/select_engine.hpp"

namespace vkmr {

/// Opens an engine for each scheme when it is first needed, and keeps it. Safe from several
/// threads.
class EnginePool {
 public:
  explicit EnginePool(EngineChoice choice) : choice_(std::move(choice)) {}

  std::shared_ptr<Engine> engine_for(const Scheme& scheme) {
    const MutexLock lock(mutex_);
    std::shared_ptr<Engine>& engine = engines_[&scheme];
    if (!engine) engine = select_engine(choice_, scheme);
    return engine;
  }

 private:
  EngineChoice choice_;
  Mutex mutex_;
  std::map<const Scheme*, std::shared_ptr<Engine>> engines_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
