#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/checkpoint.hpp"
#include "job/context.hpp"
#include "log/signers.hpp"
#include "spec/given_spec.hpp"

namespace vkmr {

/// Who must have signed every checkpoint in a run. With no keys, any checkpoint passes.
struct SignaturePolicy {
  /// Each is keys, or the name of a file that has them.
  std::vector<std::string> keys;
  std::vector<std::string> witnesses;
  /// How many witnesses must have cosigned, if not all.
  std::optional<std::uint64_t> quorum;
};

/// A checkpoint that has passed.
struct PassedCheckpoint {
  /// Empty if neither the checkpoint nor its key names the log.
  std::string origin;
  std::uint64_t size = 0;
  Digest root{};
  bool is_signed = false;
};

class SignatureChecks {
 public:
  /// Reads the keys.
  explicit SignatureChecks(const SignaturePolicy& policy);

  [[nodiscard]] bool has_keys() const { return signers_.has_value(); }

  /// Throws MismatchError.
  void check(const Checkpoint& checkpoint) const;
  /// The same for the checkpoint in a file, if one is named. Errors name the file.
  [[nodiscard]] std::optional<Checkpoint> load(const std::optional<std::string>& path) const;

  [[nodiscard]] PassedCheckpoint passed(const Checkpoint& checkpoint) const;
  /// Call this after a run that has relied on a checkpoint.
  void note_if_unchecked(Events& events) const;

 private:
  std::optional<Signers> signers_;
};

/// Makes the scheme that of transparency logs. Throws InputError if the user has named another.
GivenSpec for_transparency_log(GivenSpec given);

}  // namespace vkmr
