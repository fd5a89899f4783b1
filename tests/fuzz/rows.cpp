#include "formats/openzeppelin_dump.hpp"
#include "formats/proof_formats.hpp"
#include "fuzz/target.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/rows/csv_reader.hpp"
#include "input/rows/sheet_head.hpp"
#include "schemes/table.hpp"

namespace vkmr::fuzz {
namespace {

/// The first line has the types. A row's JSON must give the same record as its text.
void fuzz_csv(std::string_view text) {
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  const auto types = unless_refused([&] { return RowTypes(text.substr(0, line_end)); });
  if (!types || types->count_in_sheet() == 0) return;
  for (const RowEncoding encoding : {RowEncoding::abi, RowEncoding::packed}) {
    const ByteInput input(memory_storage(bytes_of(text.substr(line_end))));
    const Scheme& scheme = encoding == RowEncoding::abi ? openzeppelin_scheme() : keccak_scheme();
    Spec spec{.scheme = &scheme, .types = types->text()};
    if (encoding == RowEncoding::packed && types->amount_column()) spec.decimals = 2;
    if (encoding == RowEncoding::packed && types->count_in_sheet() == 2) spec.columns = {"b", "1"};
    const auto layout = unless_refused([&] { return read_sheet_head(input.stream(), spec); });
    if (!layout) continue;
    CsvReader reader(spec, *layout);
    RowEncoder encoder(*types, encoding);
    Tally found;
    while (const auto row = unless_refused([&] {
                              return reader.next(input.stream(), found);
                            }).value_or(std::nullopt)) {
      std::string json;
      types->append_json(row->cells, json);
      const Cells cells = cells_of(Json::parse(json));
      require(text_of(encoder.encode(cells).record) == text_of(row->record),
              "no round trip through " + json);
      require(encoding != RowEncoding::abi || row->record.size() % sizeof(AbiWord) == 0,
              "a part of a word");
    }
    unless_refused([&] { return reader.check_addresses(input.stream()), true; });
  }
}

Texts csv_seeds() {
  return {"address,uint256\n0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed, 12\r\n,,\n",
          "index,uint16,bool\nsep=;\nList\na;B\nTRUE;'12,5\n",
          "string,int16[],bool,bytes,bytes1[2]\n\"a\"\"\n;\";[-1,\"0x2\"];TRUE;0x01;[\"0x01\","
          "\"0x02\"]\n"};
}

std::string dump_text(const HeldTree& tree, const RowValues* values) {
  std::string text;
  BlockPrinter out([&](std::string_view block) { text += block; });
  make_proof_writer(dump_format(), {.spec = {.scheme = &tree.scheme(), .encoding = Encoding::hash},
                                    .values = values,
                                    .held_tree = [&]() -> const HeldTree& { return tree; }})
      ->finish(out);
  out.flush();
  return text;
}

std::string known_dump(bool has_types) {
  const Scheme& scheme = openzeppelin_scheme();
  RowEncoder encoder(RowTypes("uint256,bool[]"), scheme.row_encoding);
  RowValues values(encoder.types(), 0);
  std::vector<Digest> leaves;
  for (const Cells& row : {Cells{"1", "[]"}, {"2", "[true]"}, {"3", "[true,false]"}}) {
    values.add(row);
    leaves.push_back(scheme.leaf(encoder.encode(row).record));
  }
  return dump_text(HeldTree(scheme, leaves, positions_of(leaves, true)),
                   has_types ? &values : nullptr);
}

/// What is accepted is written and read back with the same root.
void fuzz_dump(std::string_view text) {
  const auto read = [](std::string_view json, std::optional<RowValues>& values) {
    Dump dump(ByteInput(memory_storage(bytes_of(json))).stream());
    if (!dump.types().empty()) values.emplace(RowTypes(dump.types()), 0);
    return dump.checked_tree([&](const Row& row) { values->add(row.cells); });
  };
  std::optional<RowValues> values;
  std::optional<RowValues> again;
  const auto tree = unless_refused([&] { return read(text, values); });
  require(
      !tree || read(dump_text(*tree, values ? &*values : nullptr), again).root() == tree->root(),
      "no round trip");
}

}  // namespace

std::vector<Target> row_targets() {
  return {{"csv", fuzz_csv, csv_seeds}, {"dump", fuzz_dump, [] {
                                           return Texts{known_dump(true), known_dump(false)};
                                         }}};
}

}  // namespace vkmr::fuzz
