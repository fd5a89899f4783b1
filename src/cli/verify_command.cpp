#include "cli/console.hpp"
#include "cli/json_output.hpp"
#include "cli/operations.hpp"
#include "cli/requests.hpp"
#include "cli/tree_report.hpp"
#include "dataset/named_input.hpp"
#include "formats/text_file.hpp"
#include "job/audit.hpp"
#include "job/verify.hpp"

namespace vkmr::cli {
namespace {

void print_proof_json(std::uint64_t line, const Proved& proved, ByteOrder order) {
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
  print(json.line());
}

void print_mismatch_json(std::uint64_t line, const Error& error) {
  print(JsonObject().add("ok", false).add("line", line).add("error", describe(error)).line());
}

void print_txids(std::uint64_t /*line*/, const Proved& proved, ByteOrder /*order*/) {
  for (const Digest& leaf : proved.leaves) print(format_digest(leaf, ByteOrder::display) + "\n");
}

void print_checkpoint(const PassedCheckpoint& passed, const Arguments& arguments) {
  if (arguments.has("--quiet")) return;
  const auto origin = passed.origin.empty() ? std::nullopt : std::optional(passed.origin);
  const std::string root = format_digest(passed.root);
  if (!arguments.has("--json"))
    return print(formatted("origin {}\nsize {}\nroot {}\n", printable(origin.value_or("-")),
                           passed.size, root));
  print(JsonObject()
            .add("ok", true)
            .add("origin", origin)
            .add("size", passed.size)
            .add("root", root)
            .add("signed", passed.is_signed)
            .line());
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
      .signatures = signature_policy_in(arguments),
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
    print_checkpoint(*result.checkpoint, arguments);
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

Failure run_audit(const Arguments& arguments, const Context& context) {
  if (!arguments.files.empty()) throw InputError("--log takes the place of FILE");
  const AuditRequest request{.log = arguments.text("--log").value(),
                             .spec = arguments.spec,
                             .signatures = signature_policy_in(arguments),
                             .checkpoint = arguments.text("--checkpoint"),
                             .old_checkpoint = arguments.text("--old-checkpoint"),
                             .resume = arguments.text("--resume"),
                             .save_state = arguments.text("--save-state")};
  try {
    audit(request, context,
          [&](const PassedCheckpoint& passed) { print_checkpoint(passed, arguments); });
  } catch (const Error& error) {
    if (arguments.has("--json") && error.kind() == ErrorKind::mismatch)
      print(JsonObject().add("ok", false).add("error", describe(error)).line());
    throw;
  }
  return std::nullopt;
}

}  // namespace vkmr::cli
