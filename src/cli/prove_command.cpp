#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/option_kinds.hpp"
#include "cli/prove_subjects.hpp"
#include "cli/proved_tree.hpp"
#include "cli/row_messages.hpp"
#include "cli/shared_options.hpp"
#include "cli/tree_runner.hpp"
#include "dataset/named_input.hpp"
#include "formats/electrum.hpp"
#include "formats/ethereum_proofs.hpp"
#include "formats/json_lines.hpp"
#include "formats/openzeppelin_dump.hpp"
#include "formats/tlog_proof.hpp"
#include "formats/txoutproof.hpp"
#include "job/write_proofs.hpp"
#include "proof/capture.hpp"
#include "proof/record_search.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

void require_scheme(const SavedState& start, const Scheme& needed, std::string_view option) {
  if (start.range.scheme() != needed) {
    throw InputError("{} needs --scheme {}", option, needed.name);
  }
}

const RowValues* values_of(ProvedTree& proved) {
  return proved.rows() != nullptr ? proved.rows()->values() : nullptr;
}

/// Null for the formats of print_whole().
std::unique_ptr<ProofWriter> make_writer(ProvedTree& proved, const SignatureChecks& signatures) {
  const Options& options = proved.options();
  const SavedState& start = proved.state();
  const RowValues* const values = values_of(proved);
  switch (options.proof_format) {
    case ProofFormat::json:
      break;
    case ProofFormat::claims:
      refuse_if(values == nullptr || !proved.rows()->starts_with_address(),
                "--format claims needs rows whose first column is an address: data with --types, "
                "or a dump");
      return std::make_unique<ClaimsWriter>(start.range.scheme(), *values);
    case ProofFormat::openzeppelin:
      refuse_if(start.range.scheme() == openzeppelin_scheme() && values == nullptr &&
                    !holds_leaves(options.spec.encoding),
                "--format openzeppelin needs --types or --input hash");
      require_scheme(start, openzeppelin_scheme(), "--format openzeppelin");
      return nullptr;
    case ProofFormat::multiproof:
      refuse_if(start.range.scheme().shape != Shape::array,
                "--format multiproof needs --scheme openzeppelin: a multiproof cannot describe a "
                "node that moves up");
      return nullptr;
    case ProofFormat::electrum:
      require_scheme(start, bitcoin_scheme(), "--format electrum");
      return std::make_unique<ElectrumWriter>(options.block_height);
    case ProofFormat::txoutproof:
      require_scheme(start, bitcoin_scheme(), "--format txoutproof");
      return std::make_unique<TxOutProofWriter>(at_place(
          "bad --block-header", [&] { return parse_block_header(options.block_header.value()); }));
    case ProofFormat::tlog:
      require_scheme(start, rfc6962_scheme(), "--format tlog");
      return std::make_unique<TlogProofWriter>(
          options.checkpoint ? signatures.load(*options.checkpoint) : proved.own_checkpoint());
  }
  return std::make_unique<JsonLinesWriter>(start.order(), values);
}

/// A dump or a multiproof.
void print_whole(ProvedTree& proved, ProofList& proofs) {
  BlockPrinter out(print);
  if (proved.options().proof_format == ProofFormat::openzeppelin) {
    write_dump(proved.held_tree(), values_of(proved), out);
  } else {
    std::vector<std::uint64_t> rows(static_cast<std::size_t>(proofs.count(proved.state().range)));
    const ProofCursor cursor = proofs.cursor(proved.state().range);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = cursor(i).index;
    write_multiproof(proved.held_tree(), values_of(proved), rows, out);
  }
  out.flush();
}

void refuse_repeated_addresses(ProvedTree& proved) {
  const Options& options = proved.options();
  const Dataset input = options.tree ? Dataset{{*options.tree}} : datasets_of(options).front();
  const auto repeats = describe_repeats(proved.rows()->repeats().front(), input.names,
                                        options.tree ? "value" : "line");
  if (repeats.empty()) return;
  throw InputError("{}: {}, and --format claims has one entry for each address",
                   display_name(input), joined(repeats, "; "));
}

void print_inclusions(ProvedTree& proved, const SignatureChecks& signatures) {
  const Options& options = proved.options();
  const std::unique_ptr<ProofWriter> writer = make_writer(proved, signatures);
  refuse_if(options.address && proved.rows() == nullptr,
            "--address needs typed rows: data with --types, or a dump; a saved tree has none");
  ProofSubjects subjects(options, proved.state().range.scheme());
  const auto warn = [](std::uint64_t index) {
    tell(formatted(
        "warning: index {} repeats the end of a shorter list with the same root, so `vkmr verify` "
        "will refuse it as padding unless given --size; --scheme rfc6962 has no such repeats",
        index));
  };
  try {
    const std::unique_ptr<ProofList> proofs = proved.inclusions(subjects);
    if (!writer) return print_whole(proved, *proofs);
    const CompactRange& tree = proved.state().range;
    if (options.proof_format == ProofFormat::claims) refuse_repeated_addresses(proved);
    if (options.proof_format == ProofFormat::txoutproof && tree.mutated()) {
      throw InputError("a txoutproof cannot describe a tree in which two siblings are equal");
    }
    write_proofs(*proofs, tree, *writer, options.engine.tuning.threads, {print, warn});
  } catch (const AbsentRecordError& error) {
    subjects.explain(error);
  }
}

void print_consistency(ProvedTree& proved, std::uint64_t old_size) {
  refuse_if(!proved.state().range.scheme().has_consistency_proofs(),
            "--consistency needs --scheme rfc6962");
  const ConsistencyProof proof = proved.consistency(old_size);
  print(format_consistency(proof, proved.state().order()));
}

ExitCode run_prove(const Options& options) {
  const SignatureChecks signatures(options);
  const std::unique_ptr<ProvedTree> proved = ProvedTree::of(options, signatures);
  options.old_size ? print_consistency(*proved, *options.old_size)
                   : print_inclusions(*proved, signatures);
  if (names_log(options)) signatures.tell_if_unchecked();
  proved->finish();
  return ExitCode::success;
}

void accept_indexes(Options& options, const std::string& list) {
  for (std::size_t at = 0; at <= list.size();) {
    const std::size_t comma = std::min(list.find_first_of(",\n", at), list.size());
    const auto index = parse_unsigned(list.substr(at, comma - at));
    refuse_if(!index, "it must be whole numbers with commas between them");
    options.indexes.push_back(within(index, 0, kMaxLeaves));
    at = comma + 1;
  }
}

OptionSpec format_option() {
  static constexpr std::array<std::pair<std::string_view, ProofFormat>, 7> kFormats{
      {{"json", ProofFormat::json},
       {"electrum", ProofFormat::electrum},
       {"txoutproof", ProofFormat::txoutproof},
       {"tlog", ProofFormat::tlog},
       {"openzeppelin", ProofFormat::openzeppelin},
       {"claims", ProofFormat::claims},
       {"multiproof", ProofFormat::multiproof}}};
  const std::vector<std::string_view> names = names_in(kFormats);
  return choice_option(
      "--format", "FORMAT", list_choices(names), names,
      [](Options& options, std::size_t i) { options.proof_format = kFormats[i].second; });
}

void check_prove(const Options& options) {
  const std::array subjects{!options.indexes.empty(),         options.indexes_from.has_value(),
                            options.record.has_value(),       options.record_file.has_value(),
                            options.records_from.has_value(), options.path.has_value(),
                            options.address.has_value(),      options.all,
                            options.old_size.has_value()};
  const auto subject_count = std::count(subjects.begin(), subjects.end(), true);
  const ProofFormat format = options.proof_format;
  const bool is_dump = format == ProofFormat::openzeppelin;
  refuse_if(is_dump && subject_count > (options.all ? 1 : 0),
            "--format openzeppelin writes the whole tree, so it takes no choice of records");
  refuse_if(subject_count > 1 || (subject_count == 0 && !is_dump && format != ProofFormat::claims),
            "prove needs exactly one of --index, --indexes-from, --record, --record-file, "
            "--records-from, --address, --path, --all and --consistency");
  refuse_if(
      options.path && !options.tree && (!options.spec.lists_folders || options.files.size() != 1),
      "--path needs -r and one FOLDER");
  refuse_if(options.path && options.files.size() != 1,
            "--path needs one FOLDER, to hash that file: a tree holds no names");
  refuse_if(options.tree && !options.path && !options.files.empty(),
            "--tree takes the place of FILE");
  refuse_if(options.tree && (options.resume || options.save_state || options.engine.cross_check ||
                             options.stats),
            "--tree cannot go with --resume, --save-state, --cross-check or --stats");
  refuse_if(options.size && !options.tree, "--size needs --tree");
  const bool reads_input =
      options.tree ? options.tree == kStandardInput : reads_standard_input(options);
  refuse_if(reads_input &&
                (options.indexes_from == kStandardInput || options.record_file == kStandardInput ||
                 options.records_from == kStandardInput),
            "standard input cannot hold both the data and what to prove");
  refuse_if(options.old_size && format != ProofFormat::json,
            "--consistency has only --format json");
  refuse_if(options.block_height && format != ProofFormat::electrum,
            "--block-height needs --format electrum");
  refuse_if(options.block_header.has_value() != (format == ProofFormat::txoutproof),
            "--format txoutproof and --block-header need each other");
  if (!names_log(options)) {
    refuse_if(options.checkpoint.has_value() != (format == ProofFormat::tlog),
              "--format tlog and --checkpoint need each other");
    refuse_if(!options.keys.empty() && !options.checkpoint,
              "--key needs --checkpoint, or a log as --tree");
  }
  check_signature_options(options);
  check_inputs(options, /*takes_one=*/true);
}

}  // namespace

CommandSpec prove_command() {
  const OptionGroup subjects{
      "What to prove (choose one)",
      {
          {.flags = "--index",
           .placeholder = "I[,J...]",
           .help = "The records at these positions, counted from 0",
           .accept = accept_indexes,
           .role = OptionSpec::Role::repeatable},
          text_option("--indexes-from", "FILE", "The same for the positions that this file lists",
                      &Options::indexes_from),
          text_option("--record", "TEXT", "Every record that equals this one", &Options::record),
          record_file_option(),
          text_option("--records-from", "FILE", "The same for each line of this file",
                      &Options::records_from),
          {"--address", "ADDRESS",
           "With --types, the rows that start with this, in any letter case",
           [](Options& options, const std::string& address) {
             options.address = parse_address(lower_case(trimmed(address)));
           }},
          text_option("--path", "NAME", "With -r, the file at this path inside the folder",
                      &Options::path),
          flag_option("--all", "Every record", &Options::all),
          index_option("--consistency", "OLD_SIZE",
                       "That the first OLD_SIZE records are unchanged (rfc6962)",
                       &Options::old_size),
      }};
  const OptionGroup formats{
      "Proof format",
      {
          format_option(),
          index_option("--block-height", "N", "The block's height, for electrum",
                       &Options::block_height),
          text_option("--block-header", "HEX", "The block's 80-byte header, for txoutproof",
                      &Options::block_header),
          text_option("--checkpoint", "FILE", "The tree's checkpoint, for tlog",
                      &Options::checkpoint),
      }};
  const OptionGroup saved{
      "From a saved tree or a log",
      {text_option("--tree", "FILE", "A saved tree, an OpenZeppelin dump, or a log's folder or URL",
                   &Options::tree),
       index_option("--size", "N", "Prove for the tree as it was with N records", &Options::size)}};
  const TreeOptions tree = tree_options();
  return {
      .summary = "Print proofs that records are in the tree, or that it only grew",
      .files = {{"FILE", "[FILE]", "The file to hash; - or none for standard input"}},
      .groups = {{"Options", {help_option()}},
                 subjects,
                 formats,
                 saved,
                 signature_options(),
                 tree.records,
                 tree.checks,
                 tree.states,
                 tree.speed},
      .check = check_prove,
      .run = run_prove,
  };
}

}  // namespace vkmr::cli
