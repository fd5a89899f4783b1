// The proofs of trees with sorted pairs: a bare array of hashes, and a multiproof.

#include <algorithm>
#include <array>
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

/// The arrays of a multiproof, which come an element at a time.
class MultiproofParts {
 public:
  static constexpr std::array<std::string_view, 4> kNames{"leaves", "proof", "proofFlags",
                                                          "leafHashes"};

  void begin(std::string_view name) {
    if (has(name)) throw InputError("the field stands twice");
    begun_.emplace_back(name);
  }

  void add(const Json& element) {
    const std::string& name = begun_.back();
    if (name == "leaves") return proof_.subjects.push_back(subject_of(element));
    if (name == "proofFlags") return flags_.push_back(element.boolean());
    (name == "proof" ? proof_.path : leaves_).push_back(hex_digest(ByteOrder::digest)(element));
  }

  Claim finish() && {
    for (const std::string_view name : std::span(kNames).first(3)) {
      if (!has(name)) throw InputError("the field \"{}\" is missing", name);
    }
    proof_.flags = std::move(flags_);
    bool agree = !has("leafHashes") || leaves_.size() == proof_.subjects.size();
    for (std::size_t i = 0; agree && i < leaves_.size(); ++i)
      agree = std::exchange(proof_.subjects[i].leaf, leaves_[i]).value_or(leaves_[i]) == leaves_[i];
    Claim claim{std::move(proof_)};
    if (!agree) claim.flaw = "wrong leaf: the proof's leaves are not its leafHashes";
    return claim;
  }

 private:
  [[nodiscard]] bool has(std::string_view name) const {
    return std::find(begun_.begin(), begun_.end(), name) != begun_.end();
  }

  std::vector<std::string> begun_;
  SortedPairProof proof_;
  std::vector<bool> flags_;
  std::vector<Digest> leaves_;
};

void read_multiproof(const Json& value, const ClaimSink& sink) {
  MultiproofParts parts;
  for (const std::string_view name : MultiproofParts::kNames) {
    if (!value.has(name)) continue;
    value.read(name, [&](const Json& array) {
      parts.begin(name);
      for (const Json& element : array.elements()) parts.add(element);
    });
  }
  sink(std::move(parts).finish());
}

bool read_large_multiproof(std::string_view /*start*/, std::string_view first_name,
                           JsonReader& json, const ClaimSink& sink) {
  if (first_name != "leaves" && first_name != "leafHashes") return false;
  MultiproofParts parts;
  for (json.enter('{'); json.next();) {
    const std::string name = json.name();
    const auto& names = MultiproofParts::kNames;
    if (std::find(names.begin(), names.end(), name) == names.end() || json.peek() == 'n') {
      json.skip();
      continue;
    }
    at_place(name, [&] {
      parts.begin(name);
      if (!json.enter('[')) throw InputError("expected an array");
      while (json.next()) parts.add(json.read());
    });
  }
  sink(std::move(parts).finish());
  return true;
}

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

const ProofFormat& multiproof_format() {
  static const ProofFormat format{
      .name = "multiproof",
      // A multiproof cannot describe a node that moves up, so it is written only for an array.
      .scheme = &openzeppelin_scheme(),
      .needs_held_tree = true,
      .lists_records_once = true,
      .detect = [](const Json& value) { return value.has("proofFlags"); },
      .read = read_multiproof,
      .read_large = read_large_multiproof,
      .writer = new_writer<MultiproofWriter>,
  };
  return format;
}

}  // namespace vkmr
