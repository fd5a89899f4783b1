#pragma once

#include "cli/commands.hpp"
#include "log/signers.hpp"

namespace vkmr::cli {

/// What --key, --witness and --quorum demand of every checkpoint in a run.
class SignatureChecks {
 public:
  /// Reads the keys.
  explicit SignatureChecks(const Options& options);

  [[nodiscard]] bool has_keys() const { return signers_.has_value(); }

  /// Throws MismatchError. Without keys, any checkpoint passes.
  void check(const Checkpoint& checkpoint) const;
  /// The same for a file, which errors name.
  [[nodiscard]] Checkpoint load(const std::string& path) const;

  /// What `verify` prints for a checkpoint that has passed.
  [[nodiscard]] std::string report(const Checkpoint& checkpoint) const;

  /// After a run that has relied on a checkpoint.
  void tell_if_unchecked() const;

 private:
  const Options& options_;
  std::optional<Signers> signers_;
};

OptionGroup signature_options();

/// Throws InputError if those clash.
void check_signature_options(const Options& options);

}  // namespace vkmr::cli
