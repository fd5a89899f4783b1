#include "formats/openzeppelin_dump.hpp"

#include <nlohmann/json.hpp>

#include <istream>
#include <set>

#include "base/text.hpp"
#include "formats/ethereum_proofs.hpp"
#include "schemes/table.hpp"

namespace vkmr {
namespace {

class StreamBuffer final : public std::streambuf {
 public:
  explicit StreamBuffer(ByteStream& stream) : stream_(stream) {}

 private:
  int_type underflow() override {
    const std::size_t size =
        stream_.read({reinterpret_cast<std::uint8_t*>(text_.data()), text_.size()});
    setg(text_.data(), text_.data(), text_.data() + size);
    return size > 0 ? traits_type::to_int_type(text_.front()) : traits_type::eof();
  }

  ByteStream& stream_;
  std::string text_ = std::string(64 * kKiB, '\0');
};

}  // namespace

void write_dump(const HeldTree& tree, const RowValues* values, BlockPrinter& out) {
  out.add(values != nullptr
              ? formatted(R"({{"format":"standard-v1","leafEncoding":{})", values->types().json())
              : R"({"format":"simple-v1")");
  std::string text = R"(,"tree":[)";
  for (const Digest& node : tree.nodes()) {
    append_hex(node, ByteOrder::digest, text, tree.scheme().hex_prefix);
    out.add(text);
    text.assign(1, ',');
  }
  for (std::uint64_t row = 0; row < tree.size(); ++row) {
    out.add(formatted(R"({}{{"value":{},"treeIndex":{}}})", row == 0 ? R"(],"values":[)" : ",",
                      value_of_row(tree, values, row), tree.slot_of(row)));
  }
  out.add("]}\n");
}

/// Follows the parser's events by their depth: 1 in the dump, 2 in its lists, 3 in an entry of
/// `values`, 4 in its row and 5 in a cell that is an array.
class Dump::Parser final : public nlohmann::json::json_sax_t {
 public:
  explicit Parser(Dump& dump) : dump_(dump) {}

  bool null() override { return !is_wanted() || unexpected(); }
  bool binary(binary_t&) override { return unexpected(); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
  // Integers past 64 bits come here too, with all their digits.
  bool number_float(number_float_t, const string_t& text) override { return scalar(text); }
  bool string(string_t& value) override { return scalar(value); }

  bool key(string_t& name) override {
    if (depth_ == 1) section_ = name;
    if (depth_ == 3) field_ = name;
    if (is_wanted() && !(depth_ == 1 ? sections_ : fields_).insert(name).second)
      throw InputError("the field \"{}\" stands twice", name);
    return true;
  }

  bool start_object(std::size_t) override {
    const bool is_entry = section_ == "values" && depth_ == 2;
    if (!is_entry && is_wanted()) unexpected();
    if (is_entry) dump_.values_.emplace_back();
    return enter();
  }

  bool end_object() override {
    if (--depth_ != 2 || section_ != "values") return true;
    if (std::exchange(fields_, {}).size() != 2)
      throw InputError("value {} lacks \"value\" or \"treeIndex\"", dump_.values_.size());
    return true;
  }

  bool start_array(std::size_t) override {
    if (is_in_row() && depth_ == 3) {
      dump_.values_.back().cells = 0;
    } else if (is_wanted() && depth_ != (is_in_row() ? 4 : 1)) {
      unexpected();
    }
    return enter();
  }

  bool end_array() override {
    if (--depth_ == 4 && is_in_row()) scalar(array_.empty() ? "[]" : std::exchange(array_, {}));
    return true;
  }

  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::json::exception&) override {
    throw InputError("invalid JSON at byte {}, near '{}'", position, excerpt(token));
  }

  void finish() {
    if (format_ != "standard-v1" && format_ != "simple-v1") {
      throw InputError(
          "not a saved tree, nor a dump of OpenZeppelin's in the format standard-v1 or simple-v1");
    }
    if (sections_.contains("hash"))
      throw InputError("the dump has a hash function of its own, which vkmr cannot know");
    if (format_ == "standard-v1")
      dump_.types_ =
          at_place("leafEncoding", [&] { return RowTypes(joined(type_names_, ",")).text(); });
  }

 private:
  [[nodiscard]] bool is_in_row() const {
    return section_ == "values" && depth_ >= 3 && field_ == "value";
  }

  [[nodiscard]] bool is_wanted() const {
    if (section_ == "values") return depth_ < 3 || field_ == "value" || field_ == "treeIndex";
    return section_ == "tree" || section_ == "format" || section_ == "leafEncoding" ||
           section_ == "hash";
  }

  [[noreturn]] bool unexpected() const {
    throw InputError("damaged dump: \"{}\" is not as OpenZeppelin writes it", section_);
  }

  bool enter() {
    if (++depth_ > kMaxJsonDepth)
      throw InputError("JSON nested too deeply: the limit is {} levels", kMaxJsonDepth);
    return true;
  }

  bool scalar(std::string_view text) {
    if (is_in_row() && depth_ == 5) {
      add_element(text, array_);
    } else if (is_in_row()) {
      dump_.cells_.push_back(text);
      if (auto& cells = dump_.values_.back().cells) ++*cells;
    } else if (section_ == "tree" && depth_ == 2) {
      dump_.nodes_.push_back(at_place("tree", [&] { return parse_digest(text); }));
    } else if (section_ == "values" && depth_ == 3 && field_ == "treeIndex") {
      dump_.values_.back().slot = parse_unsigned(text);
    } else if (section_ == "leafEncoding" && depth_ == 2) {
      type_names_.emplace_back(text);
    } else if (section_ == "format" && depth_ == 1) {
      format_ = text;
    } else if (is_wanted() && section_ != "hash") {
      unexpected();
    }
    return true;
  }

  Dump& dump_;
  std::size_t depth_ = 0;
  // The last key at depth 1 and at depth 3, and the wanted ones so far.
  std::string section_;
  std::string field_;
  std::set<std::string> sections_;
  std::set<std::string> fields_;
  std::string array_;
  std::string format_;
  std::vector<std::string> type_names_;
};

Dump::Dump(ByteStream& stream) {
  StreamBuffer buffer(stream);
  std::istream text(&buffer);
  Parser parser(*this);
  nlohmann::json::sax_parse(text, &parser);
  parser.finish();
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
    at_place(formatted("value {}", leaves.size() + 1), [&] {
      if (value.cells.has_value() != encoder.has_value())
        throw InputError("it is not of the dump's format");
      if (!encoder) return leaves.push_back(parse_digest(cells.front()));
      const Row row = encoder->encode(cells, leaves.size() + 1);
      on_row(row);
      leaves.push_back(scheme.leaf(row.record));
    });
    if (leaves.back() != nodes_.all()[static_cast<std::size_t>(value.slot.value())]) {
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
