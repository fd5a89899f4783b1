// A claim with its row and `proof`, and files that have one under each address: vkmr's own, and
// that of Uniswap's distributor.

#include <utility>

#include "base/text.hpp"
#include "formats/hex_list.hpp"
#include "formats/proof_formats.hpp"
#include "input/rows/address.hpp"

namespace vkmr {
namespace {

const Json* address_in(const Json& claim) {
  return claim.has("address") ? claim.find("address") : claim.find("account");
}

/// A web page would not find a claim under a wrong checksum.
AbiWord parse_key(const std::string& key) {
  const AbiWord address = parse_address(key);
  if (key != lower_case(key) && key != checksummed_address(address))
    throw InputError("its checksum is wrong");
  return address;
}

/// `key` is the address that the claim stands under, if any.
Claim read_claim(const Json& json, const std::optional<std::string>& key) {
  SortedPairProof proof{.path = json.read("proof", each(hex_digest(ByteOrder::digest)))};
  if (key) proof.key = parse_key(*key);
  if (json.has("merkleRoot")) proof.root = json.read("merkleRoot", hex_digest(ByteOrder::digest));
  if (json.has("address") && json.has("account") &&
      lower_case(json.read("address", &Json::string)) !=
          lower_case(json.read("account", &Json::string)))
    throw InputError("its address and its account differ");
  SortedPairProof::Subject& subject = proof.subjects.emplace_back();
  if (json.has("value")) subject = json.read("value", subject_of);

  // Beside a value these are checked too, since a web page might use them.
  SortedPairProof::NamedRow named;
  if (const Json* address = address_in(json)) named.address = address->string();
  if (json.has("index")) named.index = json.read("index", &Json::text);
  if (json.has("amount") || !json.has("value")) named.amount = json.read("amount", &Json::text);
  if (named.address.empty() && !json.has("value")) named.address = key.value_or("");
  if (!subject.leaf) subject.named_row = std::move(named);
  return {std::move(proof)};
}

class ClaimsReader {
 public:
  ClaimsReader(JsonReader& json, const ClaimSink& sink) : json_(json), sink_(sink) {}

  void read_own_file() {
    read_claims();
    sink_(std::move(last_.value()));
  }

  void read_uniswap_file() {
    std::optional<Digest> root;
    std::optional<WideInteger> total;
    for (json_.enter('{'); json_.next();) {
      const std::string name = json_.name();
      if ((name == "claims" && last_) || (name == "merkleRoot" && root) ||
          (name == "tokenTotal" && total))
        throw InputError("the field \"{}\" stands twice", name);
      if (name == "claims") {
        read_claims();
      } else if (name == "merkleRoot") {
        root = at_place(name, [&] { return parse_digest(json_.read().string()); });
      } else if (name == "tokenTotal") {
        total = at_place(name, [&] { return WideInteger::parse(json_.read().text()); });
      } else {
        json_.skip();
      }
    }
    if (!last_) throw InputError("it has no claims");
    auto& proof = std::get<SortedPairProof>(last_->proof);
    proof.root = root;
    proof.token_total = total;
    sink_(std::move(*last_));
  }

 private:
  /// Holds back the last claim, since what the file says of all of them may follow it.
  void read_claims() {
    if (!json_.enter('{')) throw InputError("claims: expected an object");
    while (json_.next()) {
      const std::string key = json_.name();
      const std::uint64_t line = json_.line();
      if (last_) sink_(std::move(*last_));
      last_ = at_place(excerpt(key), [&] { return read_claim(json_.read(), key); });
      last_->line = line;
    }
  }

  JsonReader& json_;
  const ClaimSink& sink_;
  std::optional<Claim> last_;
};

bool read_claims_file(std::string_view start, std::string_view name, JsonReader& json,
                      const ClaimSink& sink) {
  if (name.starts_with("0x")) {
    ClaimsReader(json, sink).read_own_file();
    return true;
  }
  if ((name != "merkleRoot" && name != "tokenTotal" && name != "claims") ||
      start.find("\"claims\"") == std::string_view::npos)
    return false;
  ClaimsReader(json, sink).read_uniswap_file();
  return true;
}

/// One object, with each row's `value` and `proof` under its address in lower case.
class ClaimsWriter : public ProofWriter {
 public:
  explicit ClaimsWriter(const ProofContext& context)
      : values_(*context.values), path_(ByteOrder::digest, context.spec.scheme->hex_prefix) {}

  void write(const InclusionProof& proof, std::string& out) final {
    value_.clear();
    values_.append_to(value_, proof.index);
    write_row(value_, std::exchange(is_first_, false), out);
    path_.append(proof.path, out += R"(,"proof":)");
    out += '}';
  }

  void finish(BlockPrinter& out) override { out.add("\n}\n"); }

 private:
  virtual void write_row(const std::string& value, bool is_first, std::string& out) {
    const Json row = Json::parse(value);
    out += formatted(
        "{}\n\"{}\":{{\"value\":{}", is_first ? '{' : ',',
        lower_case(row.elements()[values_.types().first_address_column().value()].string()), value);
  }

  const RowValues& values_;
  HexList path_;
  std::string value_;
  bool is_first_ = true;
};

/// The bytes that Uniswap's script writes. A file of only some claims has no total.
class UniswapClaimsWriter final : public ClaimsWriter {
 public:
  explicit UniswapClaimsWriter(const ProofContext& context)
      : ClaimsWriter(context), totals_(context.totals) {}

  bool begin(const CompactRange& tree) override {
    head_ = formatted(
        R"({{"merkleRoot":"{}",{}"claims":{{)", tree.scheme().shown(tree.root()),
        totals_ != nullptr ? formatted(R"("tokenTotal":"{}",)", totals_->of_amounts().hex()) : "");
    return true;
  }

  void finish(BlockPrinter& out) override { out.add("}}\n"); }

 private:
  void write_row(const std::string& value, bool is_first, std::string& out) override {
    const Cells row = cells_of(Json::parse(value));
    out += formatted(R"({}"{}":{{"index":{},"amount":"{}")", is_first ? head_ : ",", row[1], row[0],
                     WideInteger::parse(row[2]).hex());
  }

  const RowTotals* totals_;
  std::string head_;
};

}  // namespace

const ProofFormat& claims_format() {
  static const ProofFormat format{
      .name = "claims",
      .needs_addresses = true,
      .lists_records_once = true,
      .choice = ProofFormat::Choice::all_by_default,
      .detect =
          [](const Json& value) {
            return value.has("proof") &&
                   (value.has("value") || (value.has("amount") && address_in(value) != nullptr));
          },
      .read = [](const Json& value, const ClaimSink& sink) { sink(read_claim(value, {})); },
      .read_large = read_claims_file,
      .writer =
          [](const ProofContext& context) {
            return *context.spec.scheme == uniswap_scheme()
                       ? new_writer<UniswapClaimsWriter>(context)
                       : new_writer<ClaimsWriter>(context);
          },
  };
  return format;
}

}  // namespace vkmr
