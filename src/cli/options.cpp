#include "cli/options.hpp"

#include <array>

#include "job/prove.hpp"

namespace vkmr::cli {
namespace {

std::vector<std::string_view> device_names() {
  return {"auto", "cpu", "gpu", "vulkan", "reference"};
}
std::vector<std::string_view> reduction_names() { return {"subgroup", "plain"}; }

constexpr std::string_view kRecords = "What is hashed";
constexpr std::string_view kChecks = "Checking";
constexpr std::string_view kRepairing = "Repairing";
constexpr std::string_view kSubjects = "What to prove";
constexpr std::string_view kFormats = "Proof formats";
constexpr std::string_view kTrusted = "What you trust";
constexpr std::string_view kProved = "What is proved";
constexpr std::string_view kLogs = "Transparency logs";
constexpr std::string_view kSaving = "States and saved trees";
constexpr std::string_view kOutput = "Output";
constexpr std::string_view kSpeed = "Speed";

// clang-format off
constexpr std::array kOptions = std::to_array<Option>({
    {kRecords, "--concat", "", "Make one tree of all FILEs"},

    {kRepairing, "--tree", "FILE|URL", "The tree that `vkmr sum --save-tree` has saved", "repair"},
    {kRepairing, "--from", "SOURCE", "A file, folder or URL with another copy; several are tried in turn", "", true},
    {kRepairing, "--expect", "ROOT", "Fail unless the tree has this root, tagged line, or file with one", "repair"},
    {kRepairing, "--dry-run", "", "List what differs, and change nothing"},
    {kRepairing, "--force", "", "Also shorten files, delete what is in the way, and take a PATH in which nothing matches"},

    {kSubjects, "--index", "I[,J...]", "The records at these positions, counted from 0", "prove", true},
    {kSubjects, "--indexes-from", "FILE", "The records at the positions that this file lists"},
    {kSubjects, "--record", "TEXT", "Every record that equals this one", "prove"},
    {kSubjects, "--record-file", "FILE", "Every record that equals this file, byte for byte", "prove"},
    {kSubjects, "--records-from", "FILE", "Every record that equals a line of this file"},
    {kSubjects, "--address", "ADDRESS", "The typed rows that have this in their first address column"},
    {kSubjects, "--path", "NAME", "The file at this path inside the folder", "prove"},
    {kSubjects, "--all", "", "Every record"},
    {kSubjects, "--consistency", "OLD_SIZE", "That the first OLD_SIZE records are unchanged (rfc6962)"},

    {kFormats, "--format", "FORMAT", "json (default), electrum, txoutproof, tlog, openzeppelin, claims or multiproof", "", false, written_format_names},
    {kFormats, "--block-height", "N", "The block's height, for electrum"},
    {kFormats, "--block-header", "HEX", "The block's 80-byte header, for txoutproof", "prove"},
    {kFormats, "--checkpoint", "FILE|URL", "The tree's checkpoint, for tlog", "prove"},

    {kTrusted, "--root", "ROOT", "The tree's root, a tagged line, or a file with one"},
    {kTrusted, "--size", "N", "The tree's number of records", "verify"},
    {kTrusted, "--checkpoint", "FILE|URL", "A log's checkpoint, which has its root and size", "verify"},
    {kTrusted, "--block-header", "HEX", "A Bitcoin block's header; also lists the proved txids"},
    {kTrusted, "--old-root", "ROOT", "The earlier root or tagged line, for a consistency proof"},
    {kTrusted, "--old-size", "N", "The earlier number of records"},
    {kTrusted, "--old-checkpoint", "FILE|URL", "An earlier checkpoint, in place of those two"},

    {kProved, "--record", "TEXT", "The record, which is read as a line of input is"},
    {kProved, "--record-file", "FILE", "The record that is all of this file, byte for byte"},
    {kProved, "--path", "NAME", "The file at this path in a folder; --record-file says where it is now"},
    {kProved, "--leaf", "HASH", "The record's leaf hash, or its txid"},

    {kChecks, "--tag", "", "Print a line that also has the options and size, to publish"},
    {kChecks, "-c,--check", "", "Check the files that the lines of each FILE name"},
    {kChecks, "--ignore-missing", "", "With --check, pass over files that do not exist"},
    {kChecks, "--expect", "ROOT", "Fail unless it has this root, tagged line, or file with one"},
    {kChecks, "--prefix", "", "Let more records follow those of a tagged line or checkpoint"},
    {kChecks, "--size", "N", "Fail unless the states have N records in all", "merge"},
    {kChecks, "--diff", "FILE", "Say which records, files or bytes differ from this older tree or data"},
    {kChecks, "--cross-check", "", "Fail unless a second engine, on the CPU, agrees"},

    {kLogs, "--log", "FOLDER|URL", "Audit every entry and tile of this log, or prove a FILE from Go's /lookup"},
    {kLogs, "--entries", "", "With --log, print each new entry as a line of JSON"},
    {kLogs, "--start", "N", "With --log, leave the entries before index N unchecked"},
    {kLogs, "--checkpoint", "FILE|URL", "Fail unless this checkpoint has the root and size"},
    {kLogs, "--key", "KEY", "A log's public key, or a file of them; one must have signed", "", true},
    {kLogs, "--witness", "KEY", "A witness's key, or a file of them; all must have cosigned", "", true},
    {kLogs, "--quorum", "N", "Demand only N of the witnesses"},
    {kLogs, "--contact", "ADDRESS", "Tell servers this email address or URL, in the User-Agent"},
    {kLogs, "--sign", "FILE", "Print a checkpoint signed by this private key, in place of the root"},
    {kLogs, "--origin", "NAME", "The log's name in that checkpoint, such as example.com/audit"},

    {kSaving, "--tree", "FILE", "Prove from a saved tree, a dump, or a log's folder or URL"},
    {kSaving, "--size", "N", "Prove for that tree as it was with N records"},
    {kSaving, "--save-tree", "FILE", "Save the tree, for --diff, `repair` and `prove`; or a verity hash file", "sum"},
    {kSaving, "--save-tree", "FILE", "Save the whole tree, for `vkmr prove --tree` and --diff"},
    {kSaving, "--save-state", "FILE", "Save a small state, to resume or merge it later"},
    {kSaving, "--resume", "FILE", "With --log, audit only what follows this state", "verify"},
    {kSaving, "--resume", "FILE", "Append the input to this state or saved tree"},
    {kSaving, "--create", "", "Start the file that is resumed and saved, if it is absent"},
    {kSaving, "--skip-saved", "", "The input starts with the resumed records; check them"},
    {kSaving, "--first-index", "N", "Hash a shard that starts at record N, for `vkmr merge`"},

    {kOutput, "--json", "", "Report each proof, and go on after one that fails", "verify"},
    {kOutput, "--json", "", "Print JSON"},
    {kOutput, "--markdown", "", "Print Markdown, for posting"},
    {kOutput, "--stats", "", "Show sizes and times on standard error"},
    {kOutput, "-q,--quiet", "", "Print only failures", "verify"},
    {kOutput, "-q,--quiet", "", "Leave out notes on what was dropped, and the OK lines of --check"},
    {kOutput, "--status", "", "With --check or --diff, answer only by the exit status"},

    {kSpeed, "--device", "DEVICE", "Measure only cpu, gpu, vulkan, or one from `vkmr devices`", "bench", false, device_names, true},
    {kSpeed, "--device", "DEVICE", "auto (default), cpu, gpu, reference, or one from `vkmr devices`", "", false, device_names, true},
    {kSpeed, "--threads", "N", "The most threads that read and hash"},
    {kSpeed, "--batch-size", "BYTES", "How much input is read at a time, such as 4096 or 4M"},
    {kSpeed, "--slice-size", "LEAVES", "How many leaves a GPU reduces at a time; a power of two"},
    {kSpeed, "--reduction", "KIND", "How a GPU reduces them: subgroup or plain", "", false, reduction_names},

    {"Help", "-h,--help", "", "Print the help"},
    {"Help", "--help-all", "", "List every option of every command"},
    {"Help", "--version", "", "Print the version"},
});
// clang-format on

/// `vkmr sum` has other defaults.
constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kHelpForSum{
    {{"scheme", "rfc6962 (default), fsverity, dmverity or bittorrent"},
     {"chunk-size", "The size of a chunk: 16K by default, or 4K in the verity schemes"}}};

}  // namespace

const std::vector<Option>& all_options() {
  static const std::vector<Option> options = [] {
    std::vector<Option> all;
    for (const SpecOption& row : spec_options()) {
      const Option option{.job = kRecords,
                          .flags = row.flags,
                          .placeholder = row.placeholder,
                          .help = row.help,
                          .is_repeatable = row.is_repeatable,
                          .choices = row.choices,
                          .takes_other_values = true,
                          .of_spec = &row};
      for (const auto& [word, help] : kHelpForSum) {
        if (word != row.word) continue;
        all.emplace_back(option).command = "sum";
        all.back().help = help;
      }
      all.push_back(option);
    }
    all.insert(all.end(), kOptions.begin(), kOptions.end());
    return all;
  }();
  return options;
}

std::vector<std::string_view> written_format_names() {
  std::vector<std::string_view> names;
  for (const ProofFormat* format : all_proof_formats()) {
    if (format->writer != nullptr) names.push_back(format->name);
  }
  return names;
}

}  // namespace vkmr::cli
