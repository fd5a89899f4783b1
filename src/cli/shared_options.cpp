#include "cli/shared_options.hpp"

#include <bit>
#include <utility>

#include "base/text.hpp"
#include "cli/option_kinds.hpp"
#include "schemes/table.hpp"
#include "spec/row_types.hpp"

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

OptionSpec option_of_spec(std::string_view word, std::string_view help) {
  const SpecOption& option = spec_option(word);
  return {option.flags, option.placeholder, std::string(help.empty() ? option.help : help),
          [word](Options& options, const std::string& value) {
            options.spec = options.given.set(word, value).unchecked();
            options.scheme = options.given.scheme();
          },
          option.choices != nullptr ? option.choices() : std::vector<std::string_view>()};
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
  return {"What to read",
          {
              option_of_spec("input"),
              option_of_spec("types"),
              option_of_spec("delimiter"),
              option_of_spec("header"),
              option_of_spec("chunk-size"),
              before_files(option_of_spec("recursive")),
              option_of_spec("links"),
              option_of_spec("decompress"),
              flag_option("--concat", "Make one tree of all FILEs", &Options::concat),
              option_of_spec("exact"),
              option_of_spec("nul"),
          }};
}

void check_inputs(const Options& options, bool takes_one) {
  refuse_if(takes_one && options.files.size() > 1 && !options.concat,
            "this command takes one FILE at most, or --concat");
  refuse_if(options.skip_saved && !options.resume, "--skip-saved needs --resume");
}

TreeOptions tree_options() {
  OptionGroup records = record_options();
  records.options.insert(records.options.begin(), option_of_spec("scheme"));
  records.options.push_back(option_of_spec("sort"));
  records.options.push_back(option_of_spec("no-sort"));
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
