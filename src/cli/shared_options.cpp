#include "cli/shared_options.hpp"

#include <bit>
#include <utility>

#include "base/text.hpp"
#include "cli/option_kinds.hpp"
#include "input/rows/row_types.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

void accept_batch_size(Options& options, const std::string& size) {
  options.engine.tuning.batch_size =
      within(parse_size(size), Tuning::kMinBatchSize, Tuning::kMaxBatchSize);
}

void accept_slice_size(Options& options, const std::string& size) {
  const std::uint64_t leaves =
      within(parse_size(size), Tuning::kMinSliceLeaves, Tuning::kMaxSliceLeaves);
  refuse_if(!std::has_single_bit(leaves), "it must be a power of two");
  options.engine.tuning.slice_leaves = leaves;
}

OptionSpec format_flag(std::string_view flags, std::string help, bool InputFormat::*target) {
  return {flags, "", std::move(help),
          [target](Options& options, const std::string&) { options.format.*target = true; }};
}

OptionSpec sort_option(std::string_view flags, std::string help, bool sorts) {
  return {flags, "", std::move(help), [sorts](Options& options, const std::string&) {
            refuse_if(options.format.sorts_leaves == !sorts, "--sort cannot go with --no-sort");
            options.format.sorts_leaves = sorts;
          }};
}

OptionSpec reduction_option() {
  static constexpr std::array<std::pair<std::string_view, Reduction>, 2> kKinds{
      {{"subgroup", Reduction::subgroup}, {"plain", Reduction::plain}}};
  const std::vector<std::string_view> names = names_in(kKinds);
  return choice_option(
      "--reduction", "KIND", "How a GPU reduces them: " + list_choices(names, false), names,
      [](Options& options, std::size_t i) { options.engine.tuning.reduction = kKinds[i].second; });
}

}  // namespace

OptionSpec help_option() {
  return {.flags = "-h,--help", .help = "Print this help", .role = OptionSpec::Role::help};
}

OptionSpec json_option() { return flag_option("--json", "Print JSON", &Options::json); }

OptionSpec expect_option() {
  return {"--expect", "ROOT", "Fail unless this is the root, in hex or base64",
          [](Options& options, const std::string& root) {
            parse_typed_digest(root);
            options.expect = root;
          }};
}

OptionSpec save_state_option() {
  return {"--save-state", "FILE", "Save a small state, to resume or merge it later",
          [](Options& options, const std::string& file) { options.save_state = not_empty(file); }};
}

OptionSpec threads_option() {
  return {"--threads", "N", "The most threads that read and hash",
          [](Options& options, const std::string& count) {
            options.engine.tuning.threads = within(parse_unsigned(count), 1, Tuning::kMaxThreads);
          }};
}

OptionSpec scheme_option(std::string_view subject, bool has_default) {
  std::vector<std::string_view> names;
  for (const Scheme* scheme : all_schemes()) names.push_back(scheme->name);
  return choice_option("--scheme", "SCHEME",
                       formatted("{}: {}", subject, list_choices(names, has_default)), names,
                       [](Options& options, std::size_t i) { options.scheme = all_schemes()[i]; });
}

OptionSpec input_option(std::string_view subject) {
  const std::vector<std::string_view> names = names_in(kEncodingNames);
  return choice_option("--input", "KIND", formatted("{}: {}", subject, list_choices(names)), names,
                       [](Options& options, std::size_t i) {
                         options.format.encoding = kEncodingNames[i].second;
                         options.has_input = true;
                       });
}

OptionSpec types_option(std::string help) {
  return {"--types", "TYPES", std::move(help), [](Options& options, const std::string& names) {
            options.format.types = RowTypes(names).text();
          }};
}

OptionSpec device_option(std::string help, std::vector<std::string_view> choices) {
  return {"--device", "DEVICE", std::move(help),
          [](Options& options, const std::string& device) {
            options.engine.device = not_empty(device);
          },
          std::move(choices)};
}

OptionSpec quiet_option() {
  return flag_option("-q,--quiet", "Do not say what was dropped or converted", &Options::quiet);
}

OptionGroup record_options() {
  return {
      "What to read",
      {
          input_option("Kind of record"),
          types_option("Read CSV rows of these types, such as address,uint256"),
          {"--header", "N", "Skip the first N lines",
           [](Options& options, const std::string& count) {
             options.format.header_lines = within(parse_unsigned(count), 0, kMaxLeaves);
             options.has_header = true;
           }},
          {"--chunk-size", "BYTES", "Cut binary input into records of this size, not into lines",
           [](Options& options, const std::string& size) {
             options.format.chunk_size = within(parse_size(size), 1, kMaxLeaves);
           }},
          before_files(format_flag("-r,--recursive",
                                   "FILE is a folder; its records are sha256sum's lines",
                                   &InputFormat::lists_folders)),
          format_flag("-d,--decompress", "Read what is inside gzip and zstd input",
                      &InputFormat::decompresses),
          flag_option("--concat", "Make one tree of all FILEs", &Options::concat),
          format_flag("--exact", "Keep empty lines, CRs and byte order marks", &InputFormat::exact),
          format_flag("-z", "Records end in NUL, not in a line end", &InputFormat::nul_separated),
      }};
}

void check_inputs(const Options& options, bool takes_one) {
  refuse_if(takes_one && options.files.size() > 1 && !options.concat,
            "this command takes one FILE at most, or --concat");
  refuse_if(options.skip_saved && !options.resume, "--skip-saved needs --resume");
}

TreeOptions tree_options() {
  OptionGroup records = record_options();
  records.options.insert(records.options.begin(), scheme_option());
  records.options.push_back(sort_option("--sort", "Sort the leaves, in keccak", true));
  records.options.push_back(sort_option("--no-sort", "Keep their order, in openzeppelin", false));
  return {
      .records = std::move(records),
      .speed = {"Speed",
                {
                    device_option(
                        "auto (default), cpu, vulkan, reference, or one from `vkmr devices`",
                        {"auto", "cpu", "vulkan", "reference"}),
                    threads_option(),
                    {"--batch-size", "BYTES", "Input read at a time, such as 4096 or 4M",
                     accept_batch_size},
                    {"--slice-size", "LEAVES",
                     "Leaves that a GPU reduces at a time; a power of two", accept_slice_size},
                    reduction_option(),
                }},
      .states = {"States",
                 {
                     save_state_option(),
                     text_option("--resume", "FILE", "Append the input to this saved state or tree",
                                 &Options::resume),
                     flag_option("--skip-saved", "The input starts with that state's records",
                                 &Options::skip_saved),
                 }},
      .checks =
          {"Checks and output",
           {
               expect_option(),
               quiet_option(),
               {"--cross-check", "", "Fail unless a second, CPU engine agrees",
                [](Options& options, const std::string&) { options.engine.cross_check = true; }},
               flag_option("--stats", "Show sizes and times on standard error", &Options::stats),
           }},
  };
}

}  // namespace vkmr::cli
