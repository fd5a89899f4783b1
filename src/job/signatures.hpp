#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/checkpoint.hpp"
#include "job/context.hpp"
#include "job/outputs.hpp"
#include "job/run/tree_builder.hpp"
#include "log/checkpoint_signer.hpp"
#include "log/signers.hpp"
#include "net/http_client.hpp"
#include "spec/given_spec.hpp"

namespace vkmr {

/// Who must have signed every checkpoint in a run, and how servers are asked. With no keys, any
/// checkpoint passes.
struct LogPolicy {
  /// Each is keys, or the name of a file that has them.
  std::vector<std::string> keys;
  std::vector<std::string> witnesses;
  /// How many witnesses must have cosigned, if not all.
  std::optional<std::uint64_t> quorum;
  /// How the operator of a server can reach the user.
  std::string contact;
};

struct Signing {
  std::string key_file;
  std::optional<std::string> origin;
};

/// Saves a run's outputs, and only then signs its tree. Nothing is undone if `publish` throws,
/// since a part of the checkpoint may be out.
class SignedCommit {
 public:
  /// Reads the key.
  explicit SignedCommit(const Signing& signing);

  void run(const BuiltTree& tree, OutputTransaction& outputs, Events& events,
           const std::function<void(std::string checkpoint)>& publish) const;

 private:
  CheckpointSigner signer_;
};

/// A checkpoint that has passed.
struct PassedCheckpoint {
  /// Empty if neither the checkpoint nor its key names the log.
  std::string origin;
  std::uint64_t size = 0;
  Digest root{};
  bool is_signed = false;
  /// For an audit: the entries before this one were never checked.
  std::uint64_t first_checked = 0;
};

class SignatureChecks {
 public:
  /// Reads the keys.
  explicit SignatureChecks(const LogPolicy& policy);

  [[nodiscard]] bool has_keys() const { return signers_.has_value(); }
  [[nodiscard]] const HttpPolicy& http() const { return http_; }

  /// Throws MismatchError, or InputError if the checkpoint fails and looks cut short.
  void check(const Checkpoint& checkpoint) const;
  /// The same for the checkpoint in a file or at a URL, if one is named. Errors name it.
  [[nodiscard]] std::optional<Checkpoint> load(const std::optional<std::string>& path) const;

  [[nodiscard]] PassedCheckpoint passed(const Checkpoint& checkpoint) const;
  /// Call this after a run that has relied on a checkpoint.
  void note_if_unchecked(Events& events) const;

 private:
  std::optional<Signers> signers_;
  HttpPolicy http_;
};

/// For a run that signs more records than it has found in those files. Warns unless it saves its
/// result into one of them.
void warn_unless_saved(std::span<const std::string> earlier, std::span<const std::string> outputs,
                       Events& events);

/// Makes the scheme that of transparency logs. Throws InputError if the user has named another.
GivenSpec for_transparency_log(GivenSpec given);

}  // namespace vkmr
