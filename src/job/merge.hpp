#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "job/outputs.hpp"
#include "job/signatures.hpp"
#include "job/trust.hpp"

namespace vkmr {

struct MergeRequest {
  /// States or saved trees, in any order.
  std::vector<std::string> files;
  // What the result must have, as far as these are set.
  const Scheme* scheme = nullptr;
  std::optional<std::uint64_t> size;
  std::optional<TrustedRoot> expected;
  /// With this, the result may be a shard.
  std::optional<std::string> save_state;
  std::optional<Signing> signing;
  /// With `signing`, this is called in place of `publish`.
  std::function<void(std::string checkpoint)> on_checkpoint;
};

/// Joins the states. If `publish` throws, nothing is saved.
void merge(const MergeRequest& request, Events& events,
           const std::function<void(const BuiltTree&)>& publish);

}  // namespace vkmr
