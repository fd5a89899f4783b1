#include "formats/openzeppelin_dump.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "formats/hex_list.hpp"
#include "formats/proof_formats.hpp"

namespace vkmr {
namespace {

/// Room for a row of 1 MiB, whether it is all escapes or all elements of an array.
constexpr JsonReader::Limits kDumpLimits{.bytes = 8 * kMiB, .values = 525'000};

bool is_rounded_in_javascript(const Json& value) {
  if (value.type() != Json::Type::number) return false;
  const std::string_view digits = value.text().substr(value.text().starts_with('-') ? 1 : 0);
  return parse_unsigned(digits).value_or(UINT64_MAX) > std::uint64_t{1} << 53;
}

[[noreturn]] void refuse_rounded_number(std::size_t value) {
  throw with_hint(
      InputError("value {} was a JavaScript number above 2^53, so OpenZeppelin hashed the rounded "
                 "number, which is not the one that the dump shows",
                 value),
      "build the tree again with the amounts as strings");
}

class DumpWriter final : public ProofWriter {
 public:
  explicit DumpWriter(ProofContext context) : context_(std::move(context)) {
    if (context_.values == nullptr && !holds_leaves(context_.spec.encoding))
      throw InputError("--format openzeppelin needs --types or --input hash");
    if (context_.spec.row_encoding() != RowEncoding::abi)
      throw InputError("--format openzeppelin needs --encoding abi, as that library does");
  }

  bool begin(const CompactRange& /*tree*/) override { return false; }
  void write(const InclusionProof& /*proof*/, std::string& /*out*/) override {}

  void finish(BlockPrinter& out) override {
    const HeldTree& tree = context_.held_tree();
    out.add(context_.values != nullptr ? formatted(R"({{"format":"standard-v1","leafEncoding":{})",
                                                   context_.values->types().json())
                                       : R"({"format":"simple-v1")");
    std::string text = R"(,"tree":[)";
    for (const Digest& node : tree.nodes()) {
      append_hex(node, ByteOrder::digest, text, tree.scheme().hex_prefix);
      out.add(text);
      text.assign(1, ',');
    }
    for (std::uint64_t row = 0; row < tree.size(); ++row) {
      out.add(formatted(R"({}{{"value":{},"treeIndex":{}}})", row == 0 ? R"(],"values":[)" : ",",
                        context_.value_of_row(row), tree.slot_of(row)));
    }
    out.add("]}\n");
  }

 private:
  ProofContext context_;
};

}  // namespace

const ProofFormat& dump_format() {
  static const ProofFormat format{
      .name = "openzeppelin",
      .scheme = &openzeppelin_scheme(),
      .needs_held_tree = true,
      .choice = ProofFormat::Choice::always_all,
      .writer = new_writer<DumpWriter>,
  };
  return format;
}

Dump::Dump(ByteStream& stream) {
  JsonReader json([&](MutableBytes into) { return stream.read(into); }, kDumpLimits);
  std::map<std::string, Json> seen;
  for (const bool is_object = json.enter('{'); is_object && json.next();) {
    const std::string name = json.name();
    const bool is_list = name == "tree" || name == "values";
    if (!is_list && name != "format" && name != "leafEncoding" && name != "hash") {
      json.skip();
      continue;
    }
    at_place("damaged dump: " + name, [&] {
      if (!seen.emplace(name, is_list ? Json(Json::Type::null, {}) : json.read()).second)
        throw InputError("the field stands twice");
      if (is_list && !json.enter('[')) throw InputError("expected an array");
      while (is_list && json.next()) {
        name == "tree" ? nodes_.push_back(hex_digest(ByteOrder::digest)(json.read()))
                       : add_value(json.read());
      }
    });
  }
  const auto format = seen.find("format");
  const auto has_format = [&](std::string_view name) {
    return format != seen.end() && format->second.type() == Json::Type::string &&
           format->second.string() == name;
  };
  if (!has_format("standard-v1") && !has_format("simple-v1")) {
    throw InputError(
        "not a saved tree, nor a dump of OpenZeppelin's in the format standard-v1 or simple-v1");
  }
  json.finish();
  if (seen.contains("hash"))
    throw InputError("the dump has a hash function of its own, which vkmr cannot know");
  if (has_nested_arrays_) throw InputError("vkmr does not support its nested arrays or tuples");
  if (!has_format("standard-v1")) return;
  if (!seen.contains("leafEncoding")) throw InputError("damaged dump: it has no leafEncoding");
  types_ = at_place("leafEncoding", [&] { return types_of_row(seen.at("leafEncoding")); });
}

void Dump::add_value(const Json& entry) {
  Value& value = values_.emplace_back(Value{parse_unsigned(entry.read("treeIndex", &Json::text))});
  entry.read("value", [&](const Json& row) {
    if (row.type() != Json::Type::array) return cells_.push_back(row.string());
    value.cells = row.elements().size();
    for (const Json& cell : row.elements()) {
      const bool is_array = cell.type() == Json::Type::array;
      for (const Json& part : is_array ? std::span(cell.elements()) : std::span(&cell, 1)) {
        has_nested_arrays_ = has_nested_arrays_ || part.type() == Json::Type::array;
        value.has_rounded_number = value.has_rounded_number || is_rounded_in_javascript(part);
      }
    }
    if (has_nested_arrays_) return;
    for (const std::string& cell : cells_of(row)) cells_.push_back(cell);
  });
}

std::vector<std::uint64_t> Dump::checked_positions() const {
  const std::size_t size = values_.size();
  if (nodes_.size() + 1 != 2 * size) {
    throw InputError("damaged dump: it has {} for {}", counted(nodes_.size(), "node"),
                     counted(size, "value"));
  }
  std::vector<std::uint64_t> positions;
  positions.reserve(size);
  std::vector<bool> is_taken(size);
  for (const Value& value : values_) {
    const bool is_leaf = value.slot && *value.slot >= size - 1 && *value.slot < nodes_.size();
    const std::size_t position =
        is_leaf ? nodes_.size() - 1 - static_cast<std::size_t>(*value.slot) : 0;
    if (!is_leaf || is_taken[position])
      throw InputError("damaged dump: the treeIndex of value {} is not a leaf of its own",
                       positions.size() + 1);
    is_taken[position] = true;
    positions.push_back(position);
  }
  return positions;
}

HeldTree Dump::checked_tree(const std::function<void(const Row&)>& on_row) {
  const Scheme& scheme = openzeppelin_scheme();
  std::vector<std::uint64_t> positions = checked_positions();
  std::optional<RowEncoder> encoder;
  if (!types_.empty()) encoder.emplace(RowTypes(types_), scheme.row_encoding);
  std::vector<Digest> leaves;
  leaves.reserve(values_.size());
  std::uint64_t next_cell = 0;
  for (const Value& value : values_) {
    Cells cells(static_cast<std::size_t>(value.cells.value_or(1)));
    for (std::string& cell : cells) cells_.append_to(cell, next_cell++);
    const auto is_scientific = [](const std::string& cell) {
      return cell.find("e+") != std::string::npos;
    };
    if (value.has_rounded_number && std::any_of(cells.begin(), cells.end(), is_scientific))
      refuse_rounded_number(leaves.size() + 1);
    at_place(formatted("value {}", leaves.size() + 1), [&] {
      if (value.cells.has_value() != encoder.has_value())
        throw InputError("it is not of the dump's format");
      if (!encoder) return leaves.push_back(parse_digest(cells.front()));
      const Row row = encoder->encode(cells, leaves.size() + 1);
      on_row(row);
      leaves.push_back(scheme.leaf(row.record));
    });
    if (leaves.back() != nodes_.all()[static_cast<std::size_t>(value.slot.value())]) {
      if (value.has_rounded_number) refuse_rounded_number(leaves.size());
      throw InputError("damaged dump: value {} does not have the hash at its treeIndex",
                       leaves.size());
    }
  }
  HeldTree tree(scheme, leaves, std::move(positions));
  for (std::size_t slot = nodes_.size(); slot-- > 0;) {
    if (tree.nodes()[slot] != nodes_.all()[slot])
      throw InputError("damaged dump: hash {} of its tree is not that of its children", slot);
  }
  return tree;
}

}  // namespace vkmr
