#include "formats/ethereum_proofs.hpp"

#include "base/text.hpp"

namespace vkmr {
namespace {

bool is_array_of_hashes(const Json& value) {
  // Longer strings are txoutproofs.
  const auto is_hash = [](const Json& element) {
    return element.type() == Json::Type::string &&
           element.string().size() <= 2 + 2 * sizeof(Digest);
  };
  return value.type() == Json::Type::array &&
         std::all_of(value.elements().begin(), value.elements().end(), is_hash);
}

SortedPairProof::Subject subject_of(const Json& value) {
  if (value.type() == Json::Type::string) return {.leaf = parse_digest(value.string())};
  return {.row = cells_of(value)};
}

}  // namespace

void add_element(std::string_view element, std::string& cell) {
  if (element.find_first_of(",\"[]") != std::string_view::npos)
    throw InputError("'{}' cannot be an element of an array", excerpt(element));
  if (!cell.empty()) cell.pop_back();
  cell += formatted("{}\"{}\"]", cell.empty() ? '[' : ',', element);
}

Cells cells_of(const Json& row) {
  return each([](const Json& value) {
    if (value.type() != Json::Type::array) return value.text();
    std::string cell;
    for (const Json& element : value.elements()) add_element(element.text(), cell);
    return cell.empty() ? std::string("[]") : cell;
  })(row);
}

std::optional<Claim> read_ethereum_proof(const Json& value) {
  const auto hashes = each(hex_digest(ByteOrder::digest));
  if (is_array_of_hashes(value)) return Claim{SortedPairProof{.path = hashes(value)}};
  if (value.has("value") && value.has("proof")) {
    return Claim{SortedPairProof{.subjects = {value.read("value", subject_of)},
                                 .path = value.read("proof", hashes)}};
  }
  if (value.type() == Json::Type::object && !value.fields().empty() &&
      value.fields().front().has("value") && value.fields().front().has("proof")) {
    throw InputError("this is a file of claims; pass it through jq -c '.[]'");
  }
  if (!value.has("proofFlags")) return std::nullopt;
  SortedPairProof proof{
      .subjects = value.read("leaves", each(subject_of)),
      .path = value.read("proof", hashes),
      .flags = value.read("proofFlags", each([](const Json& flag) { return flag.boolean(); }))};
  if (value.has("leafHashes")) {
    const std::vector<Digest> leaves = value.read("leafHashes", hashes);
    bool agree = leaves.size() == proof.subjects.size();
    for (std::size_t i = 0; agree && i < leaves.size(); ++i)
      agree = std::exchange(proof.subjects[i].leaf, leaves[i]).value_or(leaves[i]) == leaves[i];
    if (!agree)
      return Claim{.proof = std::move(proof),
                   .flaw = "wrong leaf: the proof's leaves are not its leafHashes"};
  }
  return Claim{std::move(proof)};
}

void ClaimsWriter::write(const InclusionProof& proof, std::string& out) {
  constexpr std::size_t kQuotedAddressSize = 44;
  value_.clear();
  values_.append_to(value_, proof.index);
  out += std::exchange(is_first_, false) ? "{\n" : ",\n";
  out += lower_case(std::string_view(value_).substr(1, kQuotedAddressSize));
  out.append(R"(:{"value":)").append(value_).append(R"(,"proof":)");
  path_.append(proof.path, out);
  out += '}';
}

std::string value_of_row(const HeldTree& tree, const RowValues* values, std::uint64_t row) {
  std::string value;
  if (values != nullptr) {
    values->append_to(value, row);
  } else {
    append_hex(tree.nodes()[tree.slot_of(row)], ByteOrder::digest, value, tree.scheme().hex_prefix);
  }
  return value;
}

void write_multiproof(const HeldTree& tree, const RowValues* values,
                      const std::vector<std::uint64_t>& rows, BlockPrinter& out) {
  const Multiproof proof = tree.prove_together(rows);
  std::vector<Digest> leaves;
  leaves.reserve(rows.size());
  for (const std::uint64_t row : proof.rows) leaves.push_back(tree.nodes()[tree.slot_of(row)]);
  if (multiproof_root(tree.scheme(), leaves, proof.hashes, proof.flags) != tree.root()) {
    throw DeviceError("the hashes kept for the multiproof do not lead to the root");
  }

  const auto list_of = [&](std::span<const Digest> hashes) {
    std::string text;
    HexList(ByteOrder::digest, tree.scheme().hex_prefix).append(hashes, text);
    return text;
  };
  for (std::size_t i = 0; i < proof.rows.size(); ++i) {
    out.add(i == 0 ? R"({"leaves":[)" : ",");
    out.add(value_of_row(tree, values, proof.rows[i]));
  }
  out.add(formatted(R"(],"proof":{},"proofFlags":[)", list_of(proof.hashes)));
  for (std::size_t i = 0; i < proof.flags.size(); ++i)
    out.add(formatted("{}{}", i == 0 ? "" : ",", proof.flags[i] ? "true" : "false"));
  out.add(formatted("],\"leafHashes\":{}}}\n", list_of(leaves)));
}

}  // namespace vkmr
