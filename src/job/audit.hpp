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
  LogPolicy signatures;
  /// A file or URL with the checkpoint to audit, in place of the log's latest.
  std::optional<std::string> checkpoint;
  /// One with a checkpoint that the log must extend.
  std::optional<std::string> old_checkpoint;
  /// The state of an earlier audit, whose entries are not read again.
  std::optional<std::string> resume;
  std::optional<std::string> save_state;
  /// Whether those two are one file, which is started if it is absent.
  bool creates_state = false;
  /// The entries before this one are left out, even if the state has not reached it.
  std::uint64_t start = 0;

  /// If set, it gets each new entry in order, once that has been held to the checkpoint's root.
  std::function<void(std::uint64_t first, std::span<const Bytes> entries)> on_entries;
  /// If set, it is called before a state is saved, and must make the entries so far last.
  std::function<void()> keep_entries;
};

struct LookupRequest {
  /// A folder or a URL.
  std::string log;
  /// A file with a reply of Go's checksum database to /lookup.
  std::string reply;
  LogPolicy signatures;
};

/// Holds every entry and tile of a transparency log to its checkpoint. If `publish` throws, the
/// last state is not saved. Throws ForkError if the log does not extend what it was.
void audit(const AuditRequest& request, const Context& context,
           const std::function<void(const PassedCheckpoint&)>& publish);

/// Returns the reply once the log's tiles show that its record is in its checkpoint's tree.
LookupReply verify_lookup(const LookupRequest& request);

}  // namespace vkmr
