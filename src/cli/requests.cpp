#include "cli/requests.hpp"

#include <bit>

#include "base/hex.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"

namespace vkmr::cli {

EngineChoice engine_choice_in(const Arguments& arguments) {
  const auto size = [&](std::string_view flag, std::uint64_t least, std::uint64_t most) {
    return arguments.parsed(
        flag, [&](const std::string& text) { return within(parse_size(text), least, most); });
  };
  EngineChoice choice{.device = arguments.text("--device").value_or("auto"),
                      .cross_check = arguments.has("--cross-check"),
                      .tries_drivers_in_child = !kIsSanitized,
                      .notify = tell};
  Tuning& tuning = choice.tuning;
  tuning.threads = arguments.number("--threads", 1, Tuning::kMaxThreads);
  tuning.batch_size = size("--batch-size", Tuning::kMinBatchSize, Tuning::kMaxBatchSize);
  tuning.slice_leaves = size("--slice-size", Tuning::kMinSliceLeaves, Tuning::kMaxSliceLeaves);
  if (tuning.slice_leaves && !std::has_single_bit(*tuning.slice_leaves))
    throw InputError("--slice-size must be a power of two");
  if (const auto kind = arguments.text("--reduction"))
    tuning.reduction = lower_case(*kind) == "plain" ? Reduction::plain : Reduction::subgroup;
  tuning.times_stages = arguments.has("--json") || arguments.has("--stats");
  return choice;
}

Inputs inputs_in(const Arguments& arguments) {
  return {arguments.files, arguments.has("--concat"), arguments.spec};
}

DataRequest data_request_in(const Arguments& arguments) {
  DataRequest request{.inputs = inputs_in(arguments),
                      .first_index = arguments.number("--first-index"),
                      .outputs = {arguments.text("--save-state"), arguments.text("--save-tree")},
                      .expected = arguments.parsed("--expect", TrustedRoot::read)};
  if (arguments.has("--create")) request.outputs.created = arguments.text("--resume");
  if (const auto path = arguments.text("--resume"))
    request.resume = {*path, arguments.has("--skip-saved")};
  return request;
}

LogPolicy log_policy_in(const Arguments& arguments) {
  return {arguments.all("--key"), arguments.all("--witness"), arguments.number("--quorum", 1),
          arguments.text("--contact").value_or("")};
}

std::optional<Signing> signing_in(const Arguments& arguments) {
  if (!arguments.has("--sign")) return std::nullopt;
  return Signing{arguments.text("--sign").value(), arguments.text("--origin")};
}

std::optional<GivenRecord> record_in(const Arguments& arguments) {
  if (const auto text = arguments.text("--record")) return GivenRecord{*text};
  if (const auto file = arguments.text("--record-file"))
    return GivenRecord{*file, /*is_file=*/true};
  return std::nullopt;
}

std::optional<BlockHeader> block_header_in(const Arguments& arguments) {
  return arguments.parsed("--block-header",
                          [](const std::string& hex) { return block_header_from(from_hex(hex)); });
}

}  // namespace vkmr::cli
