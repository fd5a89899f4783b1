// vkmr's own format: one JSON object a line.

#include <utility>

#include "base/error.hpp"
#include "formats/hex_list.hpp"
#include "formats/proof_formats.hpp"
#include "formats/text_file.hpp"

namespace vkmr {
namespace {

constexpr std::uint64_t kVersion = 1;

std::string opening(const Scheme& scheme) {
  return formatted(R"({{"version":{},"scheme":"{}")", kVersion, scheme.name);
}

std::string closing(ByteOrder order) {
  if (order == ByteOrder::digest) return "}\n";
  return formatted(",\"order\":\"{}\"}}\n", order_name(order));
}

class JsonLines final : public ProofWriter {
 public:
  explicit JsonLines(const ProofContext& context)
      : order_(context.order),
        values_(context.values),
        path_(order_, context.spec.scheme->hex_prefix) {}

  [[nodiscard]] std::unique_ptr<ProofWriter> copy() const override {
    return std::make_unique<JsonLines>(*this);
  }

  void write(const InclusionProof& proof, std::string& out) override {
    if (head_.empty()) {
      head_ = formatted(R"({},"size":{},"index":)", opening(*proof.scheme), proof.size);
      tail_ = formatted(R"(,"root":"{}"{}{}{})", proof.scheme->shown(proof.root, order_),
                        values_ != nullptr ? R"(,"types":)" : "",
                        values_ != nullptr ? values_->types().json() : "", closing(order_));
    }
    out += head_;
    out += std::to_string(proof.index);
    if (values_ != nullptr) values_->append_to(out += R"(,"value":)", proof.index);
    out += R"(,"leaf":)";
    append_hex(proof.leaf, order_, out, proof.scheme->hex_prefix);
    out += R"(,"path":)";
    path_.append(proof.path, out);
    out += tail_;
  }

 private:
  ByteOrder order_;
  const RowValues* values_;
  HexList path_;
  /// What the lines of one tree have in common, before the index and after the path.
  std::string head_;
  std::string tail_;
};

std::string consistency_line(const ConsistencyProof& proof, ByteOrder order) {
  std::string line =
      formatted(R"({},"old_size":{},"size":{},"old_root":"{}","root":"{}","path":)",
                opening(*proof.scheme), proof.old_size, proof.size,
                format_digest(proof.old_root, order), format_digest(proof.root, order));
  HexList(order).append(proof.path, line);
  return line + closing(order);
}

Claim read_vkmr_proof(const Json& value) {
  check_version("proof", value.read("version", &Json::number), kVersion);
  const Scheme& scheme = scheme_named(value.read("scheme", &Json::string));
  const ByteOrder order =
      value.has("order") ? order_named(value.read("order", &Json::string)) : ByteOrder::digest;
  const auto digest = hex_digest(order);
  const std::uint64_t size = value.read("size", &Json::number);
  const Digest root = value.read("root", digest);
  std::vector<Digest> path = value.read("path", each(digest));

  if (scheme.sorts_pairs && !value.has("old_size")) {
    SortedPairProof proof{.scheme = &scheme,
                          .size = size,
                          .root = root,
                          .subjects = {{value.read("leaf", digest)}},
                          .path = std::move(path)};
    if (value.has("value")) proof.subjects.front().row = value.read("value", cells_of);
    if (value.has("types")) proof.types = value.read("types", types_of_row);
    return {std::move(proof), order};
  }
  if (!value.has("old_size")) {
    const std::uint64_t index = value.read("index", &Json::number);
    const Digest leaf = value.read("leaf", digest);
    return {InclusionClaim{&scheme, size, index, leaf, std::move(path), root}, order};
  }
  if (value.has("index") || value.has("leaf")) {
    throw InputError(R"(a proof has "old_size", or "index" and "leaf", but not both)");
  }
  const std::uint64_t old_size = value.read("old_size", &Json::number);
  const Digest old_root = value.read("old_root", digest);
  return {ConsistencyProof{&scheme, old_size, size, old_root, root, std::move(path)}, order};
}

}  // namespace

const ProofFormat& json_format() {
  static const ProofFormat format{
      .name = "json",
      .detect = [](const Json& value) { return value.has("scheme"); },
      .read = [](const Json& value, const ClaimSink& sink) { sink(read_vkmr_proof(value)); },
      .writer = new_writer<JsonLines>,
      .write_consistency = consistency_line,
  };
  return format;
}

}  // namespace vkmr
