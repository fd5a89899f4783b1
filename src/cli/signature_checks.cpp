#include "cli/signature_checks.hpp"

#include "cli/json_output.hpp"
#include "cli/option_kinds.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

std::vector<VerifierKey> keys_in(const std::vector<std::string>& values, std::string_view flag) {
  std::vector<VerifierKey> keys;
  for (const std::string& value : values) {
    const auto more = at_place(flag, [&] { return load_keys(value); });
    keys.insert(keys.end(), more.begin(), more.end());
  }
  return keys;
}

OptionSpec keys_option(std::string_view flag, std::string help,
                       std::vector<std::string> Options::*target) {
  return {.flags = flag,
          .placeholder = "KEY",
          .help = std::move(help),
          .accept =
              [target](Options& options, const std::string& value) {
                (options.*target).push_back(not_empty(value));
              },
          .role = OptionSpec::Role::repeatable};
}

}  // namespace

SignatureChecks::SignatureChecks(const Options& options) : options_(options) {
  if (options.keys.empty()) return;
  signers_.emplace(keys_in(options.keys, "--key"), keys_in(options.witnesses, "--witness"),
                   options.quorum);
}

void SignatureChecks::check(const Checkpoint& checkpoint) const {
  if (signers_) signers_->check(checkpoint);
}

Checkpoint SignatureChecks::load(const std::string& path) const {
  Checkpoint checkpoint = load_checkpoint(path);
  at_place(path, [&] { check(checkpoint); });
  return checkpoint;
}

std::string SignatureChecks::report(const Checkpoint& checkpoint) const {
  if (options_.quiet) return "";
  const std::string origin =
      checkpoint.is_note() || !signers_ ? checkpoint.origin : signers_->check(checkpoint);
  const std::string root = format_digest(checkpoint.root);
  if (!options_.json) {
    return formatted("origin {}\nsize {}\nroot {}\n", origin.empty() ? "-" : printable(origin),
                     checkpoint.size, root);
  }
  return json_line({{"ok", true},
                    {"origin", origin.empty() ? JsonOutput() : JsonOutput(origin)},
                    {"size", checkpoint.size},
                    {"root", root},
                    {"signed", has_keys()}});
}

void SignatureChecks::tell_if_unchecked() const {
  if (!signers_ && !options_.quiet)
    tell("signatures, such as the checkpoint's, were not checked; --key does that");
}

OptionGroup signature_options() {
  return {"Signatures on checkpoints",
          {keys_option("--key", "A log's public key, or a file of them; one must have signed",
                       &Options::keys),
           keys_option("--witness", "The same for witnesses, which must have cosigned",
                       &Options::witnesses),
           {"--quorum", "N", "How many of the witnesses; all by default",
            [](Options& options, const std::string& count) {
              options.quorum = within(parse_unsigned(count), 1, kMaxLeaves);
            }}}};
}

void check_signature_options(const Options& options) {
  refuse_if(!options.witnesses.empty() && options.keys.empty(),
            "--witness needs --key: a witness cannot stand in for the log");
  refuse_if(options.quorum && options.witnesses.empty(), "--quorum needs --witness");
  refuse_if(options.checkpoint && options.scheme != nullptr && *options.scheme != rfc6962_scheme(),
            "--checkpoint describes a transparency log, so it needs --scheme rfc6962");
}

}  // namespace vkmr::cli
