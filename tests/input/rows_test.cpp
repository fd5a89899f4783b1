#include <gmock/gmock.h>

#include <algorithm>

#include "base/hex.hpp"
#include "input/line_error.hpp"
#include "input/rows/csv_reader.hpp"
#include "input/rows/row_source.hpp"
#include "input/rows/sheet_head.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

using Table = std::vector<Cells>;

class TypedRows : public ::testing::Test {
 protected:
  static Table read(const std::string& types, std::string_view text, Spec spec = {}) {
    spec.scheme = &openzeppelin_scheme();
    spec.types = types;
    ByteInput input(memory_storage(bytes_of(text)));
    RowSource source(input, spec, read_sheet_head(input.stream(), spec));
    Table table;
    source.on_rows([&](const Row& row) { table.push_back(row.cells); });
    source.skip_records(UINT64_MAX);
    return table;
  }

  /// The message and the hint.
  static std::string refusal(const std::string& types, std::string_view text,
                             const Spec& spec = {}) {
    try {
      read(types, text, spec);
    } catch (const InputError& error) {
      return formatted("{}; {}", error.what(), error.hint());
    }
    return "no refusal";
  }

  static void expect_refusal(const std::string& types, std::string_view text,
                             const std::string& cause, const Spec& spec = {}) {
    EXPECT_THAT(refusal(types, text, spec), ::testing::HasSubstr(cause)) << excerpt(text);
  }

  static std::string hex_record(const Scheme& scheme, const std::string& types,
                                std::string_view row) {
    return to_hex(record_of_row(row, {.scheme = &scheme, .types = types}));
  }

  /// Each right-aligned in 32 bytes.
  static std::string words(const std::vector<std::string>& values) {
    std::string hex;
    for (const std::string& value : values) hex += formatted("{:0>64}", value);
    return hex;
  }

  const std::string address_ = "0x" + std::string(40, '6');
  /// An example of EIP-55.
  const std::string checksummed_ = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
};

TEST_F(TypedRows, EncodeEveryType) {
  const std::string row =
      formatted(R"(TRUE, -2 ,0x10,0xbeef,"a,""é""",0x01,[1, "2"],"[true,false]",{})", checksummed_);
  const std::string types = "bool,int16,uint24,bytes2,string,bytes,uint8[],bool[2],address";
  const std::string text = "612c22c3a922";
  const std::string address = lower_case(checksummed_.substr(2));
  const std::string ones(64, 'f');
  const auto left = [](const std::string& hex) { return formatted("{:0<64}", hex); };
  EXPECT_EQ(hex_record(keccak_scheme(), types, row),
            formatted("01fffe000010beef{}01{}{}", text, words({"1", "2", "1", "0"}), address));
  EXPECT_EQ(hex_record(openzeppelin_scheme(), types, row),
            words({"1", ones.substr(1) + "e", "10", left("beef"), "140", "180", "1c0", "1", "0",
                   address, "6", left(text), "1", left("01"), "2", "1", "2"}));
  EXPECT_EQ(hex_record(
                openzeppelin_scheme(), "uint256,int256,int8,string,bytes,int8[]",
                "115792089237316195423570985008687907853269984665640564039457584007913129639935\t"
                "-57896044618658097711785492504343953926634992332820282019728792003956564819968\t12"
                "7\t\t0x\t[]"),
            words({ones, left("8"), "7f", "c0", "e0", "100", "0", "0", "0"}));
  EXPECT_EQ(hex_record(keccak_scheme(), "string,uint8", "\" a\r\n\r\nb\";1\r\n"), "20610a0a6201");
  // A leading zero does not make a number octal.
  EXPECT_EQ(hex_record(keccak_scheme(), "uint8,int8,int8,uint8",
                       "010,-0,-128,0x" + std::string(99, '0') + "Ff"),
            "0a0080ff");
}

TEST_F(TypedRows, AreRefusedWithTheirPlace) {
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {address_, "column 2: the row has 1 column, and should have 2"},
           {address_ + ",1,000", "column 3: the row has 3 columns"},
           {address_ + ",1,", "column 3: the row has 3 columns, and the first has 2"},
           {address_ + ",\"1,000\"", "column 2: '1,000' has a fraction or separators"},
           {address_ + ",", "column 2: the uint256 is blank"},
           {address_ + ",-1", "column 2: '-1' is negative"},
           {address_ + ",1.5", "column 2: '1.5' has a fraction"},
           {address_ + ",1E+18", "column 2: '1E+18' is in scientific notation"},
           {address_ + ",0x", "column 2: '0x' is not a whole number"},
           {address_ + ",0x1" + std::string(64, '0'), "column 2: '0x1000"},
           {address_ + ",1" + std::string(400, '0'), "column 2: '1000"},
           {address_ + ",\"1", "column 2: its quote is never closed"},
           {address_ + ",\"1\"2", "column 2: '2' follows its closing quote"},
           {address_.substr(0, 41) + ",1", "column 1: the address has 39 hex digits"},
           {address_.substr(2) + ",1", "column 1: '666"},
           {checksummed_.substr(0, 41) + "D,1\nx",
            "column 1: " + checksummed_.substr(0, 41) + "D has a wrong EIP-55 checksum"}})
    expect_refusal("address,uint256", formatted("{},1\n\n{}\n", address_, row), "line 3, " + cause);
  for (const auto& [type, cell] :
       {std::pair{"uint8", "256"},
        {"int8", "128"},
        {"int8", "-129"},
        {"int8", "-0x1"},
        {"int8", "+1"},
        {"int8", "--1"},
        {"uint256",
         "115792089237316195423570985008687907853269984665640564039457584007913129639936"},
        {"bool", "2"},
        {"bytes2", "0x01"},
        {"bytes", "0x1"},
        {"uint8[2]", "[1]"},
        {"uint16[]", "[1,000]"},
        {"uint8[]", "[1,]"},
        {"string", "\xe9"}})
    expect_refusal(type, cell, "line 1, column 1: ");
  for (const char* type : {"uint7", "bytes33", "string[]", "uint8[0]", "uint8[][]", "address,"})
    expect_refusal(type, "1", "is none of the types");
}

TEST_F(TypedRows, AreNotTextIfTheyHaveANul) {
  using std::string_view_literals::operator""sv;
  for (const std::string_view text :
       {"h\0\n1,a\n"sv, "h\n1,a\0\n"sv, "h\n1,a\n2,\"b\n\0\"\n"sv, "h\n1,a\n\0"sv})
    expect_refusal("uint8,string", text, "NUL byte", {.header_lines = 1});
}

TEST_F(TypedRows, LoseNoLineToTheChoiceOfADelimiter) {
  EXPECT_EQ(read("uint8,string,string", "1,\"a;\",b\n\n"), (Table{{"1", "a;", "b"}}));
  EXPECT_EQ(read("uint8,string", "1,\"a;\"\n2,b\n"), (Table{{"1", "a;"}, {"2", "b"}}));
  EXPECT_EQ(read("string", ";\na\n"), (Table{{";"}, {"a"}}));
  EXPECT_EQ(read("string", "a\n;\n"), (Table{{"a"}, {";"}}));
  EXPECT_EQ(read("uint8", "\n;;\n1;;\n"), (Table{{"1"}}));
  EXPECT_EQ(read("string,string", "\"a\nb\";c\n"), (Table{{"a\nb", "c"}}));
  // The second line closes the quote, though it has an even number of them.
  EXPECT_EQ(read("uint8,string,string", "1,\"a\nb\",5\" pipe\n2,c,6\" pipe\n"),
            (Table{{"1", "a\nb", "5\" pipe"}, {"2", "c", "6\" pipe"}}));
}

TEST_F(TypedRows, LeaveADoubtfulDelimiterToTheUser) {
  expect_refusal("string,string", "a;b,c", "use --delimiter comma or --delimiter semicolon");
  EXPECT_EQ(read("string,string", "a;b,c", {.delimiter = ';'}), (Table{{"a", "b,c"}}));
  EXPECT_EQ(read("string,string", "a;b,c", {.delimiter = ','}), (Table{{"a;b", "c"}}));
  expect_refusal("string,uint256", "name;1,500", "'1,500' has a fraction");
  expect_refusal("string,uint256", "name;1,500", "--delimiter comma");
  expect_refusal("uint8,uint8", "1|2", "use --delimiter pipe");
  expect_refusal("uint8,uint8", "1 2", "use --delimiter space");
  EXPECT_EQ(read("string,string,string", "\"a b\"  \"c\"", {.delimiter = ' '}),
            (Table{{"a b", "", "c"}}));
  expect_refusal("uint8,uint8", "1;2,5", "column 2: '2,5'");
  expect_refusal("uint8,uint8", "1;2", "should have 2", {.delimiter = ','});
}

TEST_F(TypedRows, ReadWhatPythonWrites) {
  // Each file has its types and delimiter, its rows in hex, and what the csv module made of them.
  const Outcome python = Shell().run("python3 -", R"py(
import csv, io, random
random.seed(1)
for _ in range(1500):
    types = random.choices(["string", "string", "uint8"], k=random.randint(1, 3))
    def cell(kind):
        if kind == "uint8": return str(random.randint(0, 255))
        return "".join(random.choices("ab ,;\t|\"\n", k=random.randint(0, 3)))
    rows = [[cell(kind) for kind in types] for _ in range(random.randint(1, 4))]
    delimiter = random.choice(",,;\t| ")
    for _ in range(2):
        random.shuffle(rows)
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator=random.choice(["\n", "\r\n"]),
                   quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])).writerows(rows)
        kept = [row for row in rows if "".join(row).strip()]
        print(",".join(types), ord(delimiter), "0x" + text.getvalue().encode().hex(),
              *(",".join("0x" + c.encode().hex() for c in row) for row in kept))
)py");
  ASSERT_EQ(python.status, 0) << python.err;
  const auto unhex = [](const std::string& hex) {
    return hex == "0x" ? "" : std::string(text_of(from_hex(hex)));
  };
  int read_without_help = 0;
  for (const std::string& line : split(trimmed(python.out), "\n")) {
    const std::vector<std::string> fields = split(line, " ");
    const std::string& types = fields.at(0);
    const auto delimiter = static_cast<char>(std::stoi(fields.at(1)));
    const std::string text = unhex(fields.at(2));
    SCOPED_TRACE(formatted("{} with '{}': {}", types, delimiter, printable(text)));
    Table expected;
    for (std::size_t i = 3; i < fields.size(); ++i) {
      Cells& cells = expected.emplace_back(split(fields[i], ","));
      std::transform(cells.begin(), cells.end(), cells.begin(), unhex);
    }
    EXPECT_EQ(read(types, text, {.delimiter = delimiter}), expected);

    // A single column shows no delimiter, and two of them are never guessed.
    if (delimiter != ',' &&
        (delimiter == '|' || delimiter == ' ' || types.find(',') == std::string::npos))
      continue;
    if (refusal(types, text).find("--delimiter") != std::string::npos) continue;
    ASSERT_EQ(refusal(types, text), "no refusal");
    EXPECT_EQ(read(types, text), expected);
    ++read_without_help;
  }
  EXPECT_GT(read_without_help, 1400);
}

TEST_F(TypedRows, AreNeverSkippedAsAHeader) {
  const std::string row = "\n" + address_ + ",1\n";
  for (const std::string& first : std::vector<std::string>{
           address_ + ",1", address_ + ",5.5", "0x66,x", "name.eth,x", "bob,12", "bob;$5",
           "bob\t5 ETH", "bob|-1", "\"bob\",\"1,000\"", "\"bob,5", "bob,TRUE",
           "to " + address_.substr(2), "wallet,amount\r" + address_ + ",1"}) {
    expect_refusal("address,uint256", first + row, "line 1: it would be skipped as a header",
                   {.header_lines = 1});
    expect_refusal("string,string", formatted("{:x<100000}\n{}{}", "", first, row),
                   "line 2: it would be skipped", {.header_lines = 2});
  }
  for (const std::string header : {"wallet,amount", "", "Spring airdrop 2026,", "address1;Q1",
                                   "0x address,2024 allocation", "\"Amount (1,000s)\",ETH"})
    EXPECT_EQ(read("address,uint256", header + row, {.header_lines = 1}), (Table{{address_, "1"}}))
        << header;
}

TEST_F(TypedRows, FollowTitlesThatNeedNoCount) {
  const std::string row = address_ + ",1\n";
  for (const std::string titles : {"wallet,amount\n", "Spring airdrop,\n,\nwallet,amount\r\n",
                                   "sep=,\n", "wallet,\"amount\n(wei)\"\n", "[Draft] list\n\n"})
    EXPECT_EQ(read("address,uint256", titles + row), (Table{{address_, "1"}})) << titles;
  EXPECT_EQ(read("string,uint8", "sep=;\na,b;1"), (Table{{"a,b", "1"}}));
  for (const std::string first :
       {"bob,12", "name.eth,", "0x66,x", "#N/A,#N/A", "wallet,amount\nbob,1"})
    expect_refusal("address,uint256", formatted("{}\n{}", first, row), "column 1: ");
  // These are rows, though their first line has only words.
  EXPECT_EQ(read("string,uint8", "\"a\nb\",1").size(), 1U);
  EXPECT_EQ(read("bool[]", "[ true ]\n[]").size(), 2U);
  EXPECT_EQ(read("index,string", "name\nbob"), (Table{{"0", "name"}, {"1", "bob"}}));
  expect_refusal("address,uint256", "[\n{\"a\":1}]", "this is JSON");
}

TEST_F(TypedRows, IgnoreWhatASpreadsheetAddsToACell) {
  EXPECT_EQ(read("address,uint8,string", formatted("\xc2\xa0 0X{},'7\xa0,'a ", address_.substr(2))),
            (Table{{address_, "7", "'a "}}));
}

TEST_F(TypedRows, AreChosenByNameOrNumber) {
  const std::string sheet = formatted("List;;\nAmount ;\"Note\";WALLET\n1;\xe9,\"x;{}\n", address_);
  for (const Cells& columns : {Cells{"wallet", "amount"}, {"3", "1"}, {"wallet", "1"}})
    EXPECT_EQ(read("address,index,uint8", sheet, {.columns = columns}),
              (Table{{address_, "0", "1"}}));
  const Spec named{.columns = {"to", "n"}};
  EXPECT_EQ(read("string,string", "n,to\na,b", named), (Table{{"b", "a"}}));
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"to,amount\n" + address_ + ",1", "no header has the columns to,n"},
           {"to,n,n\n" + address_ + ",1,2", "two columns named 'n'"},
           {"to,n\n" + address_ + ",1,000", "the row has 3 columns, and the header has 2"},
           {"x,n,to\n,1,0x66", "line 2, column 3: "},
           {"to|n\n" + address_ + "|1", "--delimiter pipe"},
           {formatted("to,n,x\n{0},1,\"a\n{0},2,b\"", address_),
            "joins lines that look like rows"}})
    expect_refusal("address,uint8", text, cause, named);
  for (const std::string& text : {"1," + address_, address_ + ",1,x"})
    expect_refusal("address,uint8", text, "--columns chooses");
}

TEST_F(TypedRows, HaveExactAmounts) {
  for (const auto& [amount, units] : {std::pair("17.1", "17100000000000000000"),
                                      {"12,5", "12500000000000000000"},
                                      {"0,125", "125000000000000000"},
                                      {"1234.567", "1234567000000000000000"},
                                      {".000000000000000001", "1"},
                                      {"0", "0"},
                                      {"-2", "-2000000000000000000"}}) {
    EXPECT_EQ(read("uint8,int256,index", formatted("5;{}", amount), {.decimals = 18}),
              (Table{{"5", units, "0"}}));
  }
  EXPECT_EQ(read("uint8,uint16", "5,1.125", {.decimals = 3}), (Table{{"5", "1125"}}));
  for (const auto& [row, cause] : {std::pair("5;1,000", "ambiguous"),
                                   {"5;1.000", "ambiguous"},
                                   {"5,\"12,5\"", "has a comma"},
                                   {"5;1E+18", "scientific"},
                                   {"5;1.000,5", "is not an amount"},
                                   {"5;0x10", "is not an amount"},
                                   {"5;1 000", "is not an amount"},
                                   {"5;0.1234", "4 decimal places"},
                                   {"5;70", "does not fit"},
                                   {"5;", "is blank"},
                                   {"5;1.5\n5;1,5", "another decimal mark"}})
    expect_refusal("uint8,uint16", row, cause, {.decimals = 3});
  expect_refusal("uint8", "1.5", "--decimals");
  EXPECT_EQ(in_whole_tokens("1710", 2), "17.1");
  EXPECT_EQ(in_whole_tokens("-5", 3), "-0.005");
  EXPECT_EQ(in_whole_tokens("100", 0), "100");
}

TEST_F(TypedRows, ThatAreBadAreAllListed) {
  const std::string mistyped = checksummed_.substr(0, 41) + "D,1\n";
  std::string text = mistyped;
  for (int i = 0; i < 3000; ++i) text += i % 100 == 0 ? "0x66,1\n" : address_ + ",1\n";
  EXPECT_THAT(refusal("address,uint8", text + mistyped),
              ::testing::AllOf(::testing::HasSubstr("\n  line 1, column 1: 0x5aA"),
                               ::testing::HasSubstr("\n  line 1802, column 1: the address has 2 "
                                                    "hex digits, not 40\n32 bad rows in all")));
}

TEST_F(TypedRows, AreNotJoinedByStrayQuotes) {
  const std::string& to = address_;
  const std::vector<std::pair<std::string, std::string>> joined_rows{
      {"address,string", to + ",\"a\n" + to + ",b\n" + to + ",c\""},
      {"address,string", to + ";\"a\n0x66;b\""},
      {"string,address", "\"a," + to + "\nb\"," + to},
      {"address,string,bool", to + ",\"a,true\n\n" + to + ",b\",false"}};
  for (const auto& [types, text] : joined_rows)
    expect_refusal(types, text, "joins lines that look like rows");
  for (const auto& [types, text] : {std::pair{"uint8,string", "1,\"Hello\nworld, again\""},
                                    {"string,uint8", "\"1, High Street\nLondon\",2"},
                                    {"string,string", "\"a\nb\",\"c\nd\""},
                                    {"string", "\"a\nb\""},
                                    {"uint8,string", "1,\"a\n2,b\""},
                                    {"uint8[]", "\"[1,2,\n3,4]\""}})
    EXPECT_EQ(read(types, text).size(), 1U) << text;
}

}  // namespace
}  // namespace vkmr::test
