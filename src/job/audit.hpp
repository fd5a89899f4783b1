#pragma once

#include <functional>
#include <optional>
#include <string>

#include "job/signatures.hpp"

namespace vkmr {

struct AuditRequest {
  /// A folder or a URL.
  std::string log;
  /// It may only confirm the scheme.
  GivenSpec spec;
  SignaturePolicy signatures;
  /// A file with the checkpoint to audit, in place of the log's latest.
  std::optional<std::string> checkpoint;
  /// A file with a checkpoint that the log must extend.
  std::optional<std::string> old_checkpoint;
  /// The state of an earlier audit, whose entries are not read again.
  std::optional<std::string> resume;
  std::optional<std::string> save_state;
};

/// Holds every entry and tile of a transparency log to its checkpoint. If `publish` throws, the
/// last state is not saved.
void audit(const AuditRequest& request, const Context& context,
           const std::function<void(const PassedCheckpoint&)>& publish);

}  // namespace vkmr
