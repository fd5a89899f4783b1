#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/option_kinds.hpp"
#include "cli/shared_options.hpp"
#include "formats/checkpoint.hpp"
#include "input/decode.hpp"
#include "job/verify_proofs.hpp"
#include "proof/verifier.hpp"
#include "schemes/table.hpp"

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
                    [&] { return leaf_of_line(record, options.format.encoding, scheme.hasher()); });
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
    trusted.scheme = &rfc6962_scheme();
  } else {
    trusted.root = hash_option("--root", options.root).value();
  }
  return trusted;
}

ExitCode run_verify(const Options& options) {
  const Trusted trusted = trusted_by(options);
  VerifiedProofs verified;
  with_input(only_file(options), [&](ByteInput input, const OnSuspicion& warn) {
    verified = verify_proofs(std::move(input), trusted, warn);
  });

  if (options.quiet) return ExitCode::success;
  if (verified.has_signatures || options.checkpoint) {
    tell("signatures, such as the checkpoint's, were not checked");
  }
  print(formatted("OK: {}\n", counted(verified.count, "proof")));
  return ExitCode::success;
}

void check_verify(const Options& options) {
  refuse_if(options.root.has_value() == options.checkpoint.has_value(),
            "verify needs either --root or --checkpoint: a proof's own root proves nothing");
  refuse_if(options.checkpoint && options.scheme != nullptr && *options.scheme != rfc6962_scheme(),
            "--checkpoint describes a transparency log, so it needs --scheme rfc6962");
  refuse_if(options.record && options.leaf, "--record cannot go with --leaf");
  refuse_if(options.files.size() > 1, "this command takes one FILE at most");
}

}  // namespace

CommandSpec verify_command() {
  const OptionGroup trusted{
      "What you trust",
      {
          text_option("--root", "HEX", "The tree's root", &Options::root),
          scheme_option("Its scheme, which a proof must not choose", /*has_default=*/false),
          index_option("--size", "N", "Its number of records, which a proof must not choose",
                       &Options::size),
          text_option("--checkpoint", "FILE",
                      "A log's checkpoint, for all three; signatures are not checked",
                      &Options::checkpoint),
          text_option("--old-root", "HEX", "The earlier root, for a consistency proof",
                      &Options::old_root),
      }};
  const OptionGroup proved{"What is proved",
                           {
                               text_option("--record", "TEXT", "The record", &Options::record),
                               text_option("--leaf", "HEX", "Its leaf hash", &Options::leaf),
                               input_option("What --record holds"),
                           }};
  const OptionGroup output{"Output",
                           {flag_option("-q,--quiet", "Print only failures", &Options::quiet)}};
  return {
      .summary = "Check proofs against a root that you trust",
      .files = {{"FILE", "[FILE]", "The proofs; - or none for standard input"}},
      .groups = {{"Options", {help_option()}}, trusted, proved, output},
      .check = check_verify,
      .run = run_verify,
  };
}

}  // namespace vkmr::cli
