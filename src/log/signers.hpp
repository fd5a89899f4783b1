#pragma once

#include <map>
#include <optional>

#include "log/keys.hpp"

namespace vkmr {

/// Who must have signed a checkpoint: one of some logs, and enough of some witnesses.
class Signers {
 public:
  /// Without a `quorum`, it is all witnesses. Throws InputError for keys that cannot be used.
  Signers(const std::vector<VerifierKey>& logs, const std::vector<VerifierKey>& witnesses,
          std::optional<std::uint64_t> quorum);

  /// Throws MismatchError if signatures are missing, or one by any of the keys is bad. Returns the
  /// name of the log's key, which is empty if neither it nor the signature has one.
  std::string check(const Checkpoint& checkpoint) const;  // NOLINT(modernize-use-nodiscard)

 private:
  struct Signer {
    VerifierKey key;
    /// Nothing for a log's key. The keys of one witness have the same number.
    std::optional<std::size_t> witness;
  };

  void add_witness(const VerifierKey& key);
  void check_for_damaged_signatures(const Checkpoint& checkpoint) const;
  [[nodiscard]] bool speaks_for_log(const Signer& signer, const NoteSignature& line,
                                    const Checkpoint& checkpoint) const;

  std::vector<Signer> signers_;
  std::map<std::size_t, std::string> witness_names_;
  std::size_t quorum_ = 0;
};

}  // namespace vkmr
