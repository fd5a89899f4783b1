#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/tree_job.hpp"
#include "formats/electrum.hpp"
#include "formats/json_lines.hpp"
#include "formats/tlog_proof.hpp"
#include "formats/txoutproof.hpp"
#include "input/decode.hpp"
#include "proof/capture.hpp"
#include "proof/record_search.hpp"
#include "proof/whole_tree.hpp"

namespace vkmr::cli {
namespace {

constexpr std::size_t kOutputBlock = 64 * kKiB;

void require_scheme(const SavedState& start, SchemeId needed, std::string_view option) {
  if (start.range.scheme().id() != needed) {
    throw InputError("{} needs --scheme {}", option, scheme_name(needed));
  }
}

std::unique_ptr<ProofWriter> make_writer(const Options& options, const SavedState& start) {
  switch (options.proof_format) {
    case ProofFormat::json:
      break;
    case ProofFormat::electrum:
      require_scheme(start, SchemeId::bitcoin, "--format electrum");
      return std::make_unique<ElectrumWriter>(options.block_height);
    case ProofFormat::txoutproof:
      require_scheme(start, SchemeId::bitcoin, "--format txoutproof");
      return std::make_unique<TxOutProofWriter>(at_place(
          "bad --block-header", [&] { return parse_block_header(options.block_header.value()); }));
    case ProofFormat::tlog:
      require_scheme(start, SchemeId::rfc6962, "--format tlog");
      return std::make_unique<TlogProofWriter>(load_checkpoint(options.checkpoint.value()));
  }
  return std::make_unique<JsonLinesWriter>(start.order);
}

std::unique_ptr<Prover> make_prover(const Options& options, const CompactRange& start) {
  if (options.all) return std::make_unique<WholeTree>(start);
  if (options.record) {
    const Digest leaf = at_place("bad --record", [&] {
      return leaf_of_line(*options.record, options.format.encoding, start.scheme());
    });
    return std::make_unique<RecordSearch>(start, leaf);
  }
  std::vector<std::uint64_t> indexes = options.indexes;
  if (options.proof_format == ProofFormat::txoutproof) {
    std::sort(indexes.begin(), indexes.end());
    indexes.erase(std::unique(indexes.begin(), indexes.end()), indexes.end());
  }
  return std::make_unique<PathCapture>(start, std::move(indexes));
}

TreeResult prove_inclusion(const Options& options, TreeJob& job) {
  const std::unique_ptr<ProofWriter> writer = make_writer(options, job.start());
  const std::unique_ptr<Prover> prover = make_prover(options, job.start().range);
  TreeResult result = job.run(only_file(options), prover.get());
  const CompactRange& tree = result.state.range;
  if (options.proof_format == ProofFormat::txoutproof && tree.mutated()) {
    throw InputError("a txoutproof cannot describe a tree in which two siblings are equal");
  }

  job.delivery().rehearse(result.state);
  std::string text;
  bool warned = false;
  prover->prove(tree, [&](const InclusionProof& proof) {
    if (proof.looks_like_padding && !std::exchange(warned, true)) {
      tell(formatted(
          "warning: index {} repeats the end of a shorter list with the same root, so `vkmr "
          "verify` will refuse it as padding unless given --size; --scheme rfc6962 has no such "
          "repeats",
          proof.index));
    }
    writer->write(proof, text);
    if (text.size() < kOutputBlock) return;
    print(text);
    text.clear();
  });
  writer->finish(text);
  print(text);
  return result;
}

TreeResult prove_consistency(const Options& options, TreeJob& job) {
  require_scheme(job.start(), SchemeId::rfc6962, "--consistency");
  ConsistencyCapture capture(job.start().range, options.old_size.value());
  TreeResult result = job.run(only_file(options), &capture.observer());
  job.delivery().rehearse(result.state);
  print(format_consistency(capture.prove(result.state.range), result.state.order));
  return result;
}

}  // namespace

ExitCode run_prove(const Options& options) {
  TreeJob job(options);
  if (const std::uint64_t begin = job.start().range.begin(); begin > 0) {
    throw InputError("{}: it is a shard from record {}, and a proof needs the whole tree",
                     printable(options.resume.value()), begin);
  }
  // The state moves on only once the proofs are out, since it cannot give them later.
  const TreeResult result =
      options.old_size ? prove_consistency(options, job) : prove_inclusion(options, job);
  job.delivery().deliver(result.state, "");
  return ExitCode::success;
}

}  // namespace vkmr::cli
