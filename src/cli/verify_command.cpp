#include "cli/console.hpp"
#include "cli/json_output.hpp"
#include "cli/operations.hpp"
#include "cli/requests.hpp"
#include "cli/tree_report.hpp"
#include "dataset/named_input.hpp"
#include "formats/text_file.hpp"
#include "job/verify.hpp"

namespace vkmr::cli {
namespace {

void print_proof_json(std::uint64_t line, const Proved& proved, const Claim& claim) {
  const ByteOrder order = claim.order;
  JsonObject json;
  json.add("ok", true)
      .add("line", line)
      .add("scheme", proved.scheme->name)
      .add("order", order_name(order))
      .add("size", proved.size);
  std::vector<std::string> leaves;
  leaves.reserve(proved.leaves.size());
  for (const Digest& leaf : proved.leaves) leaves.push_back(proved.scheme->shown(leaf, order));
  if (proved.old_size) {
    json.add("old_size", *proved.old_size);
  } else if (leaves.size() == 1) {
    if (!proved.indexes.empty()) json.add("index", proved.indexes.front());
    json.add("leaf", leaves.front());
  } else {
    if (!proved.indexes.empty()) json.add("indexes", proved.indexes);
    json.add("leaves", leaves);
  }
  if (claim.is_sigstore) json.add("only_inclusion", true);
  print(json.line());
}

void print_mismatch_json(std::uint64_t line, const Error& error) {
  print(JsonObject().add("ok", false).add("line", line).add("error", describe(error)).line());
}

void print_txids(std::uint64_t /*line*/, const Proved& proved, const Claim& /*claim*/) {
  for (const Digest& leaf : proved.leaves) print(format_digest(leaf, ByteOrder::display) + "\n");
}

}  // namespace

Failure run_verify(const Arguments& arguments, const Context& context) {
  if (arguments.files.size() > 1) throw InputError("verify takes one FILE at most");
  const VerifyRequest request{
      .file = arguments.files.empty() ? std::string(kStandardInput) : arguments.files.front(),
      .spec = arguments.spec,
      .root = arguments.parsed("--root", TrustedRoot::read),
      .checkpoint = arguments.text("--checkpoint"),
      .block_header = block_header_in(arguments),
      .size = arguments.number("--size"),
      .signatures = log_policy_in(arguments),
      .old_root = arguments.parsed("--old-root", TrustedRoot::read),
      .old_size = arguments.number("--old-size"),
      .old_checkpoint = arguments.text("--old-checkpoint"),
      .record = record_in(arguments),
      .leaf = arguments.parsed("--leaf",
                               [](const std::string& text) { return parse_typed_digest(text); }),
      .path = arguments.text("--path")};

  const bool is_json = arguments.has("--json");
  const bool is_quiet = arguments.has("--quiet");
  ProofHandlers handlers;
  if (is_json) handlers.on_mismatch = print_mismatch_json;
  if (!is_quiet && (is_json || request.block_header))
    handlers.on_proof = is_json ? print_proof_json : print_txids;

  const VerifyResult result = verify(request, context, handlers);
  if (result.checkpoint) {
    if (!is_quiet) print(checkpoint_report(*result.checkpoint, is_json));
  } else if (!is_quiet && !is_json) {
    print(formatted("OK: {}\n{}", counted(result.proofs, "proof"),
                    result.totals ? total_lines(*result.totals, result.decimals) : ""));
  } else if (!is_quiet && result.totals) {
    print(JsonObject()
              .add("ok", true)
              .add("claims", result.proofs)
              .add("totals", result.totals->texts())
              .line());
  }
  return std::nullopt;
}

}  // namespace vkmr::cli
