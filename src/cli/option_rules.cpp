#include "cli/option_rules.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace vkmr::cli {
namespace {

void refuse_if(bool clash, std::string_view message) {
  if (clash) throw InputError("{}", message);
}

void check_prove(const Options& options) {
  const std::array subjects{!options.indexes.empty(), options.record.has_value(), options.all,
                            options.old_size.has_value()};
  refuse_if(std::count(subjects.begin(), subjects.end(), true) != 1,
            "prove needs exactly one of --index, --record, --all and --consistency");
  const ProofFormat format = options.proof_format;
  refuse_if(options.old_size && format != ProofFormat::json,
            "--consistency has only --format json");
  refuse_if(options.block_height && format != ProofFormat::electrum,
            "--block-height needs --format electrum");
  refuse_if(options.block_header.has_value() != (format == ProofFormat::txoutproof),
            "--format txoutproof and --block-header need each other");
  refuse_if(options.checkpoint.has_value() != (format == ProofFormat::tlog),
            "--format tlog and --checkpoint need each other");
}

void check_verify(const Options& options) {
  refuse_if(options.root.has_value() == options.checkpoint.has_value(),
            "verify needs either --root or --checkpoint: a proof's own root proves nothing");
  refuse_if(options.checkpoint && options.scheme.value_or(SchemeId::rfc6962) != SchemeId::rfc6962,
            "--checkpoint describes a transparency log, so it needs --scheme rfc6962");
  refuse_if(options.record && options.leaf, "--record cannot go with --leaf");
}

}  // namespace

void check_combinations(const Options& options) {
  if (options.command == Command::prove) check_prove(options);
  if (options.command == Command::verify) check_verify(options);
  refuse_if(options.command == Command::merge && options.files.empty(), "merge needs a STATE");
  refuse_if((options.command == Command::devices || options.command == Command::bench) &&
                !options.files.empty(),
            "this command takes no FILE");
  const InputFormat& format = options.format;
  refuse_if(format.chunk_size && (format.encoding != Encoding::text || format.nul_separated ||
                                  format.header_lines > 0),
            "--chunk-size makes no lines, so it cannot go with --input, --header or -z");
  refuse_if(describes_block(format.encoding) && options.scheme == SchemeId::rfc6962,
            "--input txid, tx and wtx describe a Bitcoin block, so they need --scheme bitcoin");
  refuse_if(options.first_index && !options.save_state,
            "--first-index needs --save-state: a shard has no root until it is merged");
  refuse_if(options.first_index && (options.resume || options.expect),
            "--first-index cannot go with --resume or --expect");
  const bool takes_one_file =
      options.command == Command::prove || options.command == Command::verify ||
      (options.command == Command::root && (options.save_state || options.resume));
  refuse_if(takes_one_file && options.files.size() > 1,
            options.command == Command::root ? "--save-state and --resume take one FILE at most"
                                             : "this command takes one FILE at most");
}

}  // namespace vkmr::cli
