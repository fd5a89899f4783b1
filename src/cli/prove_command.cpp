#include <algorithm>

#include "cli/console.hpp"
#include "cli/operations.hpp"
#include "cli/requests.hpp"
#include "cli/tree_report.hpp"
#include "input/rows/address.hpp"
#include "job/prove.hpp"

namespace vkmr::cli {
namespace {

std::vector<std::uint64_t> parse_indexes(std::string list) {
  std::replace(list.begin(), list.end(), '\n', ',');
  std::vector<std::uint64_t> indexes;
  for (const std::string& word : split(list, ",")) {
    if (!parse_unsigned(word))
      throw InputError("it must be whole numbers with commas between them");
    indexes.push_back(within(parse_unsigned(word), 0, kMaxLeaves));
  }
  return indexes;
}

ProofSubject subject_in(const Arguments& arguments) {
  if (auto indexes = arguments.parsed("--index", parse_indexes)) return std::move(*indexes);
  if (const auto file = arguments.text("--indexes-from")) return IndexesFrom{*file};
  if (const auto record = record_in(arguments)) return *record;
  if (const auto file = arguments.text("--records-from")) return RecordsFrom{*file};
  if (const auto old_size = arguments.number("--consistency")) return Consistency{*old_size};
  const auto in_any_case = [](const std::string& text) {
    return parse_address(lower_case(trimmed(text)));
  };
  if (const auto address = arguments.parsed("--address", in_any_case))
    return RowsOfAddress{*address};
  if (const auto path = arguments.text("--path")) {
    if (arguments.files.empty() && arguments.has("--tree")) return FileInFolder{"", *path};
    if (arguments.files.size() != 1) throw InputError("--path needs one FOLDER, to hash that file");
    return FileInFolder{arguments.files.front(), *path};
  }
  return arguments.has("--all") ? ProofSubject(AllRecords()) : ProofSubject();
}

ProofRequest proof_request_in(const Arguments& arguments) {
  ProofRequest request{.subject = subject_in(arguments),
                       .block_height = arguments.number("--block-height"),
                       .block_header = block_header_in(arguments),
                       .checkpoint = arguments.text("--checkpoint"),
                       .signatures = log_policy_in(arguments)};
  for (const ProofFormat* format : all_proof_formats()) {
    if (format->name == lower_case(arguments.text("--format").value_or("")))
      request.format = format;
  }
  return request;
}

}  // namespace

Failure run_prove(const Arguments& arguments, const Context& context) {
  const HashedData data =
      prove_from_data(data_request_in(arguments), proof_request_in(arguments), context, print);
  if (arguments.has("--stats")) print_aside(tree_stats(data));
  return std::nullopt;
}

Failure run_prove_from_tree(const Arguments& arguments, const Context& context) {
  if (!arguments.files.empty() && !arguments.has("--path"))
    throw InputError("--tree takes the place of FILE");
  const StoredTreeRequest stored{arguments.text("--tree").value(), arguments.spec,
                                 arguments.number("--size"),
                                 arguments.parsed("--expect", TrustedRoot::read)};
  prove_from_tree(stored, proof_request_in(arguments), context, print);
  return std::nullopt;
}

}  // namespace vkmr::cli
