// The proofs of trees with sorted pairs: a bare array of hashes, a claim with `value` and `proof`,
// and a multiproof.

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/hex_list.hpp"
#include "formats/proof_formats.hpp"

namespace vkmr {
namespace {

std::vector<Digest> hashes_of(const Json& array) {
  return each(hex_digest(ByteOrder::digest))(array);
}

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

Claim read_multiproof(const Json& value) {
  SortedPairProof proof{.subjects = value.read("leaves", each(subject_of)),
                        .path = value.read("proof", hashes_of),
                        .flags = value.read("proofFlags", each(&Json::boolean))};
  if (value.has("leafHashes")) {
    const std::vector<Digest> leaves = value.read("leafHashes", hashes_of);
    bool agree = leaves.size() == proof.subjects.size();
    for (std::size_t i = 0; agree && i < leaves.size(); ++i)
      agree = std::exchange(proof.subjects[i].leaf, leaves[i]).value_or(leaves[i]) == leaves[i];
    if (!agree)
      return Claim{.proof = std::move(proof),
                   .flaw = "wrong leaf: the proof's leaves are not its leafHashes"};
  }
  return Claim{std::move(proof)};
}

/// One object, with each row's `value` and `proof` under its address in lower case.
class Claims final : public ProofWriter {
 public:
  explicit Claims(const ProofContext& context)
      : values_(*context.values), path_(ByteOrder::digest, context.spec.scheme->hex_prefix) {}

  void write(const InclusionProof& proof, std::string& out) override {
    constexpr std::size_t kQuotedAddressSize = 44;
    value_.clear();
    values_.append_to(value_, proof.index);
    out += std::exchange(is_first_, false) ? "{\n" : ",\n";
    out += lower_case(std::string_view(value_).substr(1, kQuotedAddressSize));
    out.append(R"(:{"value":)").append(value_).append(R"(,"proof":)");
    path_.append(proof.path, out);
    out += '}';
  }

  void finish(BlockPrinter& out) override { out.add("\n}\n"); }

 private:
  const RowValues& values_;
  HexList path_;
  std::string value_;
  bool is_first_ = true;
};

/// As OpenZeppelin's library has it, and with the leaves' hashes, which its contract takes.
class MultiproofWriter final : public ProofWriter {
 public:
  explicit MultiproofWriter(ProofContext context) : context_(std::move(context)) {}

  void write(const InclusionProof& proof, std::string& /*out*/) override {
    rows_.push_back(proof.index);
  }

  void finish(BlockPrinter& out) override {
    const HeldTree& tree = context_.held_tree();
    const Multiproof proof = tree.prove_together(std::move(rows_));
    std::vector<Digest> leaves;
    leaves.reserve(proof.rows.size());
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
      out.add(context_.value_of_row(proof.rows[i]));
    }
    out.add(formatted(R"(],"proof":{},"proofFlags":[)", list_of(proof.hashes)));
    for (std::size_t i = 0; i < proof.flags.size(); ++i)
      out.add(formatted("{}{}", i == 0 ? "" : ",", proof.flags[i] ? "true" : "false"));
    out.add(formatted("],\"leafHashes\":{}}}\n", list_of(leaves)));
  }

 private:
  ProofContext context_;
  std::vector<std::uint64_t> rows_;
};

}  // namespace

const ProofFormat& bare_path_format() {
  static const ProofFormat format{
      .name = "path",
      .detect = is_array_of_hashes,
      .read = [](const Json& value,
                 const ClaimSink& sink) { sink({SortedPairProof{.path = hashes_of(value)}}); },
  };
  return format;
}

const ProofFormat& claims_format() {
  static const ProofFormat format{
      .name = "claims",
      .needs_addresses = true,
      .lists_records_once = true,
      .choice = ProofFormat::Choice::all_by_default,
      .detect = [](const Json& value) { return value.has("value") && value.has("proof"); },
      .read =
          [](const Json& value, const ClaimSink& sink) {
            sink({SortedPairProof{.subjects = {value.read("value", subject_of)},
                                  .path = value.read("proof", hashes_of)}});
          },
      .writer = new_writer<Claims>,
  };
  return format;
}

const ProofFormat& multiproof_format() {
  static const ProofFormat format{
      .name = "multiproof",
      // A multiproof cannot describe a node that moves up, so it is written only for an array.
      .scheme = &openzeppelin_scheme(),
      .needs_held_tree = true,
      .lists_records_once = true,
      .detect = [](const Json& value) { return value.has("proofFlags"); },
      .read = [](const Json& value, const ClaimSink& sink) { sink(read_multiproof(value)); },
      .writer = new_writer<MultiproofWriter>,
  };
  return format;
}

}  // namespace vkmr
