#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engines/engine.hpp"

namespace vkmr {

/// How a dataset is read. No choice here changes a root.
struct ReadOptions {
  /// If it is not set, all processors are used.
  std::optional<unsigned> most_threads;
  /// Without their hashes, the records of a folder can only be counted or named.
  bool hashes_files = true;
  /// Whether every hash of a folder's files must come from the reference, or agree with it.
  bool cross_checks = false;
  /// Gives the engine for the chunks of a folder's files.
  std::function<std::shared_ptr<Engine>(const Scheme&)> engine_for;
  /// Asked often, from several threads, while no engine is at work.
  std::function<bool()> asks_to_stop = [] { return false; };
};

}  // namespace vkmr
