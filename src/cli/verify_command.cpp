#include <vector>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "formats/checkpoint.hpp"
#include "formats/proof_reader.hpp"
#include "formats/text_file.hpp"
#include "input/decode.hpp"
#include "proof/verifier.hpp"

namespace vkmr::cli {
namespace {

std::optional<Digest> hash_option(std::string_view name, const std::optional<std::string>& hex) {
  if (!hex) return std::nullopt;
  return at_place(formatted("bad {}", name), [&] { return parse_digest(*hex); });
}

Trusted trusted_by(const Options& options) {
  Trusted trusted{.size = options.size,
                  .scheme = options.scheme,
                  .old_root = hash_option("--old-root", options.old_root),
                  .leaf = hash_option("--leaf", options.leaf),
                  .record = options.record};
  trusted.leaf_of = [&options](std::string_view record, const Scheme& scheme) {
    return at_place("bad --record",
                    [&] { return leaf_of_line(record, options.format.encoding, scheme); });
  };
  if (options.checkpoint) {
    const Checkpoint checkpoint = load_checkpoint(*options.checkpoint);
    if (options.size.value_or(checkpoint.size) != checkpoint.size) {
      throw MismatchError("wrong size: the checkpoint is for {}, not {}",
                          counted(checkpoint.size, "record"), *options.size);
    }
    trusted.origin = checkpoint.origin;
    trusted.root = checkpoint.root;
    trusted.size = checkpoint.size;
    trusted.scheme = SchemeId::rfc6962;
  } else {
    trusted.root = hash_option("--root", options.root).value();
  }
  return trusted;
}

}  // namespace

ExitCode run_verify(const Options& options) {
  Verifier verifier(trusted_by(options));
  bool saw_signatures = options.checkpoint.has_value();
  ProofReader reader([&](const Claim& claim) {
    verifier.check(claim);
    saw_signatures = saw_signatures || claim.is_signed;
  });

  // --input is about --record alone, and how the proofs were saved is not worth a notice.
  std::uint64_t count = 0;
  read_input(only_file(options), Options{.quiet = true}, [&](Input& input) {
    std::vector<std::uint8_t> block(64 * kKiB);
    while (const std::size_t size = input.stream().read(block)) {
      reader.feed(text_of(Bytes(block).first(size)));
    }
    reader.finish();
    count = verifier.finish();
  });

  if (options.quiet) return ExitCode::success;
  if (saw_signatures) tell("signatures, such as the checkpoint's, were not checked");
  print(formatted("OK: {}\n", counted(count, "proof")));
  return ExitCode::success;
}

}  // namespace vkmr::cli
