#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "cli/audit_command.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/given_record.hpp"
#include "cli/json_output.hpp"
#include "cli/messages.hpp"
#include "cli/option_kinds.hpp"
#include "cli/shared_options.hpp"
#include "cli/signature_checks.hpp"
#include "dataset/named_input.hpp"
#include "formats/checkpoint.hpp"
#include "formats/names.hpp"
#include "formats/txoutproof.hpp"
#include "job/verify_proofs.hpp"
#include "proof/verifier.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

std::optional<Digest> hash_option(std::string_view name, const std::optional<std::string>& hex) {
  if (!hex) return std::nullopt;
  return at_place(formatted("bad {}", name), [&] { return parse_typed_digest(*hex); });
}

Trusted trusted_by(const Options& options, const SignatureChecks& signatures) {
  Trusted trusted{.size = options.size,
                  .spec = options.spec,
                  .old_root = hash_option("--old-root", options.old_root),
                  .old_size = options.old_size,
                  .leaf = hash_option("--leaf", options.leaf)};
  if (options.scheme != nullptr) trusted.spec.scheme = options.scheme;
  if (options.checkpoint || options.old_checkpoint || signatures.has_keys())
    trusted.spec.scheme = &rfc6962_scheme();
  if (std::optional<GivenRecord> record = GivenRecord::of(options)) {
    trusted.record = std::exchange(record->bytes, {});
    trusted.record_is_line = record->is_line;
  }
  std::optional<Checkpoint> old;
  if (options.old_checkpoint) {
    old = signatures.load(*options.old_checkpoint);
    trusted.old_root = old->root;
    trusted.old_size = old->size;
  }
  if (options.checkpoint) {
    const Checkpoint checkpoint = signatures.load(*options.checkpoint);
    if (old) old->check_same_log(checkpoint);
    if (options.size.value_or(checkpoint.size) != checkpoint.size) {
      throw MismatchError("wrong size: the checkpoint is for {}, not {}",
                          counted(checkpoint.size, "record"), *options.size);
    }
    if (checkpoint.is_note()) trusted.origin = checkpoint.origin;
    trusted.root = checkpoint.root;
    trusted.size = checkpoint.size;
  } else if (options.block_header) {
    trusted.header =
        at_place("bad --block-header", [&] { return parse_block_header(*options.block_header); });
  } else if (options.root) {
    trusted.root = hash_option("--root", options.root).value();
  }
  return trusted;
}

void print_proof_json(std::uint64_t line, const Proved& proved, ByteOrder order) {
  JsonOutput json{{"ok", true},
                  {"line", line},
                  {"scheme", proved.scheme->name},
                  {"order", order_name(order)},
                  {"size", nullptr}};
  if (proved.size) json["size"] = *proved.size;
  std::vector<std::string> leaves;
  leaves.reserve(proved.leaves.size());
  for (const Digest& leaf : proved.leaves) leaves.push_back(proved.scheme->shown(leaf, order));
  if (proved.old_size) {
    json["old_size"] = *proved.old_size;
  } else if (leaves.size() == 1) {
    if (!proved.indexes.empty()) json["index"] = proved.indexes.front();
    json["leaf"] = leaves.front();
  } else {
    if (!proved.indexes.empty()) json["indexes"] = proved.indexes;
    json["leaves"] = leaves;
  }
  print(json_line(json));
}

void print_txids(std::uint64_t /*line*/, const Proved& proved, ByteOrder /*order*/) {
  for (const Digest& leaf : proved.leaves) print(format_digest(leaf, ByteOrder::display) + "\n");
}

ExitCode run_verify(const Options& options) {
  try {
    if (options.log) return run_audit(options);
  } catch (const Error& error) {
    if (options.json && error.kind() == ErrorKind::mismatch)
      print(json_line({{"ok", false}, {"error", describe(error)}}));
    throw;
  }
  const SignatureChecks signatures(options);
  const std::string file = only_file(options);
  ProofHandlers handlers;
  std::uint64_t failures = 0;
  if (options.block_header && !options.quiet) handlers.on_proof = print_txids;
  if (options.json) {
    if (!options.quiet) handlers.on_proof = print_proof_json;
    handlers.on_mismatch = [&](std::uint64_t line, const Error& error) {
      ++failures;
      print(json_line({{"ok", false}, {"line", line}, {"error", describe(error)}}));
    };
  }
  if (signatures.has_keys() && !options.checkpoint && !(options.root && options.old_checkpoint)) {
    handlers.check_signatures = std::bind_front(&SignatureChecks::check, &signatures);
    handlers.trusts_signed_roots = !options.root;
  }
  Trusted trusted = trusted_by(options, signatures);
  VerifiedProofs verified;
  reading(file, [&] {
    verified = verify_proofs(open_input(file), std::move(trusted), handlers);
    if (failures > 0)
      throw MismatchError("{} of {} did not hold", failures, counted(verified.count, "proof"));
  });
  if (const auto& checkpoint = verified.lone_checkpoint) {
    refuse_if(
        options.record || options.record_file || options.leaf || options.old_root ||
            options.old_checkpoint,
        "this is a checkpoint and no proof, so it shows nothing about a record or an older tree");
    checkpoint->check_tree(options.size.value_or(checkpoint->size), checkpoint->root);
    print(signatures.report(*checkpoint));
    return ExitCode::success;
  }
  if (options.quiet) return ExitCode::success;
  if (verified.has_checkpoints || verified.has_sigstore || options.checkpoint ||
      options.old_checkpoint)
    signatures.tell_if_unchecked();
  if (verified.has_sigstore && signatures.has_keys()) {
    tell(
        "the artifact, its certificate and the signer's identity were not checked; cosign does "
        "that");
  }
  if (!options.json) print(formatted("OK: {}\n", counted(verified.count, "proof")));
  return ExitCode::success;
}

void check_audit(const Options& options) {
  refuse_if(!options.files.empty(), "--log takes the place of FILE");
  refuse_if(
      options.root || options.size || options.block_header || options.old_root || options.old_size,
      "--log is held to checkpoints, so it cannot go with a root, a size or a header");
  refuse_if(options.record || options.record_file || options.leaf || options.given.has("input") ||
                !options.spec.types.empty(),
            "--log checks every entry; for one, use `vkmr prove --tree`");
}

void check_verify(const Options& options) {
  check_signature_options(options);
  refuse_if((options.log || !options.keys.empty() || options.old_checkpoint) &&
                (options.block_header ||
                 (options.scheme != nullptr && *options.scheme != rfc6962_scheme())),
            "--log, --key and --old-checkpoint are for transparency logs, whose scheme is rfc6962");
  if (options.log) return check_audit(options);
  refuse_if(options.resume || options.save_state || options.engine.device != "auto" ||
                options.engine.tuning.threads,
            "--resume, --save-state, --device and --threads need --log");
  refuse_if(options.old_checkpoint && (options.old_root || options.old_size),
            "--old-checkpoint cannot go with --old-root or --old-size");
  refuse_if((options.old_checkpoint || options.old_root) && !options.checkpoint && !options.root &&
                !options.keys.empty(),
            "a consistency proof carries no checkpoint, so it needs --checkpoint");
  refuse_if(options.old_size && !options.old_root, "--old-size needs --old-root");
  const std::array anchors{options.root.has_value(), options.checkpoint.has_value(),
                           options.block_header.has_value()};
  const auto anchor_count = std::count(anchors.begin(), anchors.end(), true);
  refuse_if(anchor_count > 1 || (anchor_count == 0 && options.keys.empty()),
            "verify needs either --root or --checkpoint or --block-header, or else --key: a "
            "proof's own root proves nothing");
  refuse_if(
      options.block_header && options.scheme != nullptr && *options.scheme != bitcoin_scheme(),
      "--block-header describes a Bitcoin block, so it needs --scheme bitcoin");
  refuse_if(options.record && options.leaf, "--record cannot go with --leaf");
  refuse_if(options.record_file && (options.record || options.leaf),
            "--record-file cannot go with --record or --leaf");
  refuse_if(options.record_file == kStandardInput && only_file(options) == kStandardInput,
            "standard input cannot hold both the record and the proofs");
  refuse_if(options.files.size() > 1, "this command takes one FILE at most");
}

}  // namespace

CommandSpec verify_command() {
  const OptionGroup trusted{
      "What you trust",
      {
          text_option("--root", "HASH", "The tree's root, in hex or base64", &Options::root),
          option_of_spec("scheme", "Its scheme, if that is not bitcoin"),
          index_option("--size", "N", "Its number of records, which a proof must not choose",
                       &Options::size),
          text_option("--checkpoint", "FILE", "A log's checkpoint, for all three",
                      &Options::checkpoint),
          text_option("--block-header", "HEX",
                      "A block's header, for root and scheme; lists the proved txids",
                      &Options::block_header),
          text_option("--old-root", "HASH", "The earlier root, for a consistency proof",
                      &Options::old_root),
          index_option("--old-size", "N", "Its number of records", &Options::old_size),
          text_option("--old-checkpoint", "FILE", "An earlier checkpoint, for both",
                      &Options::old_checkpoint),
      }};
  const OptionGroup audit{
      "A whole log",
      {text_option("--log", "FOLDER|URL", "Audit every entry and tile of this transparency log",
                   &Options::log),
       save_state_option(),
       text_option("--resume", "FILE", "Audit only what follows this saved state",
                   &Options::resume),
       device_option("cpu (default), vulkan, reference, or one from `vkmr devices`",
                     {"cpu", "vulkan", "reference"}),
       threads_option()}};
  const OptionGroup proved{
      "What is proved",
      {
          text_option("--record", "TEXT", "The record", &Options::record),
          record_file_option(),
          text_option("--leaf", "HASH", "Its leaf hash", &Options::leaf),
          option_of_spec("input", "What --record holds"),
          option_of_spec("types", "The columns of --record, and of a proof's values"),
      }};
  const OptionGroup output{
      "Output",
      {flag_option("-q,--quiet", "Print only failures", &Options::quiet),
       flag_option("--json", "Report each proof, and go on after one that fails", &Options::json)}};
  return {
      .summary = "Check proofs or a whole log against a root or key that you trust",
      .files = {{"FILE", "[FILE]", "The proofs, or a checkpoint; - or none for standard input"}},
      .groups = {{"Options", {help_option()}}, trusted, signature_options(), proved, audit, output},
      .check = check_verify,
      .run = run_verify,
  };
}

}  // namespace vkmr::cli
