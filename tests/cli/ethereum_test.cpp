#include <map>
#include <utility>

#include "base/text.hpp"
#include "cli/commands_fixture.hpp"
#include "support/vectors.hpp"

namespace vkmr::test {
namespace {

/// Has five.csv, with the rows 0x11…11,1 to 0x55…55,5.
class Ethereum : public Commands {
 protected:
  Ethereum() {
    std::string rows;
    for (const char digit : std::string("12345"))
      rows += formatted("{},{}\n", address_of(digit), digit);
    shell_.write("five.csv", rows);
  }

  static std::string address_of(char digit) { return "0x" + std::string(40, digit); }

  const std::string typed_ = " --scheme openzeppelin --types address,uint256 ";
  // From OpenZeppelin's library.
  const std::string root_ = "0xd4f21291fe2233ada9402d4a0b323c065a42ad4294bb01f7f3824a78cf4c5860";
  const std::string verify_ = "vkmr verify" + typed_ + "--root " + root_;
  /// An example of EIP-55.
  const std::string checksummed_ = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
};

TEST_F(Ethereum, GivesThePeersRootsOnEveryEngine) {
  for (const auto& [options, root] : std::vector<std::pair<std::string, std::string>>{
           {"openzeppelin", root_.substr(0, 18)},
           {"openzeppelin --no-sort", "0x7b3bac52ece4ac59"},
           {"keccak", "0x6a68451a14d04a8e"},
           {"keccak --sort", "0x84a5f9ecda87916d"}}) {
    const std::string typed = formatted("--types address,uint --scheme {}", options);
    for (const char* device : {"auto", "reference", "vulkan", "cpu --cross-check --batch-size 64"})
      EXPECT_EQ(ok(formatted("cat five.csv | vkmr {} --device {}", typed, device)).substr(0, 18),
                root);
    EXPECT_EQ(
        ok(formatted("vkmr {0} --tag five.csv | vkmr -c && vkmr {0} five.csv | vkmr -c {0} -q",
                     typed)),
        "five.csv: OK\n");
  }
}

TEST_F(Ethereum, ReadsASpreadsheetsExport) {
  for (const char* saved :
       {R"(sed 's/[^,]*/"&"/g')", "tr , ';'", R"(tr , '\t')",
        R"(sed '1s/^/\xef\xbb\xbf/; s/$/\r/')", "sed 's/.*/ & /; s/,/ , /'",
        R"(sed 's/^/,,\n/; s/$/,\n\n"",""/')", "iconv -t UTF-16", "head -c -1"}) {
    EXPECT_EQ(ok(formatted("{} <five.csv | vkmr{}", saved, typed_)), root_ + "\n") << saved;
  }
  ok("{ echo 'Wallet;Amount'; cat five.csv; } | tr , ';' >headed");
  EXPECT_EQ(run("vkmr" + typed_ + "headed").err,
            "vkmr: headed: skipped 1 line of titles or header\n");
  fails("printf 'PK\\3\\4' | vkmr" + typed_, 2, ".xlsx");
  EXPECT_EQ(ok("vkmr --header 1 <headed" + typed_), root_ + "\n");
  EXPECT_EQ(ok("vkmr count --types address,uint256 --header 1 <headed"), "5\n");
  fails("vkmr --header 1 five.csv" + typed_, 2,
        "five.csv: line 1: it would be skipped as a header");
  EXPECT_EQ(
      ok("tr , '|' <five.csv >piped; vkmr --delimiter '|' --tag piped" + typed_ + "| vkmr -c"),
      "piped: OK\n");
  fails("vkmr piped" + typed_, 2, "use --delimiter pipe");
  fails("sed 4s/4$/4.5/ five.csv >bad; vkmr bad" + typed_, 2,
        "bad: line 4, column 2: '4.5' has a fraction");
}

TEST_F(Ethereum, TellsOfARepeatedAddressInAnyColumn) {
  const std::string rows =
      formatted("strm {0},1,{1} {1},2,{1} | vkmr ", address_of('1'), address_of('2'));
  const std::string typed = " --scheme keccak --types address,uint8,address";
  for (const std::string command : {"", "prove --format claims"}) {
    const Outcome outcome = run(formatted("{}{}{}", rows, command, typed));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err,
              "vkmr: standard input: warning: line 2 repeats the address in column 3 of line 1\n");
  }
  EXPECT_THAT(run(formatted("strm 1,{0} 2,{0} | vkmr --scheme keccak --types uint8,address",
                            address_of('1')))
                  .err,
              ::testing::HasSubstr("line 2 repeats the address in column 2 of line 1"));
}

TEST_F(Ethereum, TellsTotalsAndRepeats) {
  shell_.write(
      "more", formatted("{},0x{}\n{},1\n", address_of('2'), std::string(64, 'f'), address_of('6')));
  const Outcome outcome =
      run("vkmr --concat five.csv more --json --stats" + typed_ + "| jq -c '[.records, .totals]'");
  const std::string total =
      "115792089237316195423570985008687907853269984665640564039457584007913129639951";
  EXPECT_EQ(outcome.out, formatted("[7,[null,\"{}\"]]\n", total));
  EXPECT_THAT(outcome.err, ::testing::HasSubstr(total + " (column 2, uint256)"));
  EXPECT_THAT(
      outcome.err,
      ::testing::HasSubstr("warning: line 1 of more repeats the address of line 2 of five.csv"));
  fails("cat five.csv more | vkmr prove --format claims" + typed_, 2,
        "line 6 repeats the address of line 2");
  EXPECT_EQ(run("strm 5 2 0x2 | vkmr --scheme keccak --types int8").err,
            "vkmr: standard input: warning: line 3 repeats line 2\n");
  EXPECT_EQ(ok("printf '%s\\n' -5 2 | vkmr --scheme keccak --types int8 --json | jq -c .totals"),
            "[\"-3\"]\n");
}

TEST_F(Ethereum, ProvesEveryRowOfEveryShape) {
  for (const char* tree : {"openzeppelin", "openzeppelin --no-sort", "keccak", "keccak --sort"}) {
    for (const int size : {1, 2, 3, 6, 7, 1100}) {
      const std::string typed =
          formatted("seq {} | vkmr $prove --types uint16 --scheme {}", size, tree);
      EXPECT_EQ(ok(formatted("root=$({0}); prove='prove --all'; {0} | tee all | vkmr verify --root "
                             "$root --size {1} -q --types uint16 --scheme {2} && "
                             "jq -s '[.[] | .index + 1 == (.value[0] | tonumber)] | all' all",
                             typed, size, split(tree, " ").front())),
                "true\n");
    }
  }
}

TEST_F(Ethereum, FindsRowsAndChecksThem) {
  const std::string row = address_of('3') + ",3";
  const std::string proof = ok("vkmr prove --index 2 five.csv" + typed_ + "| tee proof");
  EXPECT_EQ(ok("vkmr prove five.csv --record '" + row + " '" + typed_), proof);
  EXPECT_EQ(ok("vkmr prove five.csv --address " + address_of('3') + typed_), proof);
  EXPECT_EQ(ok("sed -n 3p five.csv | vkmr prove five.csv --records-from -" + typed_), proof);
  fails("vkmr prove five.csv --address " + address_of('9') + typed_, 2,
        "none of the 5 rows has the address");
  fails("vkmr prove five.csv --index 5" + typed_, 2, "the tree has 5 records");
  EXPECT_EQ(ok(formatted("echo {},7 | cat five.csv - | vkmr prove --scheme keccak --types "
                         "address,uint8 --address {} | jq -c '[.index, .value]'",
                         checksummed_, lower_case(checksummed_))),
            formatted("[5,[\"{}\",\"7\"]]\n", checksummed_));

  for (const char* filter : {".", ".path", "{value, proof: .path}"}) {
    const std::string verify = formatted("jq '{}' proof | {} --record ", filter, verify_);
    EXPECT_EQ(run(verify + row).err, "");
    fails(verify + row + "0", 1, "wrong ");
  }
  fails("jq '.value[1] = \"4\"' proof | vkmr verify --scheme openzeppelin --root " + root_, 1,
        "wrong leaf");
  fails("jq '{value: .root, proof: []}' proof | " + verify_, 1, "only a hash");
  fails("jq '.path |= reverse' proof | " + verify_, 1, "wrong root");
  fails("jq '.path |= .[:1]' proof | " + verify_, 1, "wrong length");
  fails("vkmr verify proof --scheme openzeppelin --types address,uint8 --root " + root_, 1,
        "wrong types");
  fails("vkmr verify proof --scheme openzeppelin --record " + row + " --root " + root_, 2,
        "give --types");
  fails("jq .path proof | vkmr verify --leaf " + root_ + " --root " + root_, 2, "give --scheme");
  ok("echo [] | vkmr verify --scheme keccak --size 1 --leaf " + root_ + " --root " + root_);
}

TEST_F(Ethereum, WritesClaimsAndMultiproofs) {
  EXPECT_EQ(
      ok("vkmr prove --format claims five.csv" + typed_ + "| tee claims | jq '.[]' | " + verify_),
      "OK: 5 proofs\n");
  EXPECT_EQ(ok("jq -r 'keys[]' claims"), ok("cut -d , -f 1 five.csv"));
  for (int chosen = 1; chosen < 32; ++chosen) {
    std::vector<std::string> rows;
    for (int row = 0; row < 5; ++row) {
      if ((chosen >> row & 1) != 0) rows.push_back(std::to_string(row));
    }
    ok(formatted("vkmr prove --format multiproof five.csv --index {} {} | {}", joined(rows, ","),
                 typed_, verify_));
  }
  EXPECT_EQ(ok("vkmr prove --format multiproof five.csv --index 0,2,3,0" + typed_ +
               "| tee multi | jq -c .proofFlags"),
            "[false,true,false,true]\n");
  for (const char* damage :
       {".proofFlags[0] = true", ".proofFlags |= .[1:]", ".proof += .proof", ".leaves[0][1] = 9",
        ".leafHashes |= reverse", "del(.leafHashes) | .leaves += [.leaves[0]]",
        "{leaves: [], proof: [.proof[0]], proofFlags: []}"}) {
    fails(formatted("jq '{}' multi | {}", damage, verify_), 1, "wrong ");
  }
}

TEST_F(Ethereum, NumbersRowsAcrossPartsAndStates) {
  const std::string indexed = " --scheme keccak --types index,address,uint256 ";
  const std::string root =
      ok("awk '{ print NR - 1 \",\" $0 }' five.csv | tee numbered | vkmr "
         "--scheme keccak --types uint256,address,uint256");
  ok("head -n 2 five.csv >a; tail -n 3 five.csv >b; vkmr --save-state s a" + indexed);
  for (const char* command :
       {"vkmr --concat a b", "vkmr --resume s b", "vkmr --cross-check five.csv"})
    EXPECT_THAT(ok(command + indexed), ::testing::StartsWith(root.substr(0, 66))) << command;
  EXPECT_THAT(run("vkmr --save-tree t five.csv" + indexed +
                  "; sed -i 's/,4/,7/' b; vkmr --concat --diff t a b")
                  .out,
              ::testing::HasSubstr("4c4\n> " + address_of('4') + ",7\n"));
  ok("vkmr --tag five.csv >R" + indexed + "; vkmr prove --expect R five.csv --address " +
     address_of('4') + "| vkmr verify --root R --record $(sed -n 4p numbered)");
  ok("vkmr prove --expect R five.csv --format claims | vkmr verify --root R");
}

TEST_F(Ethereum, IsUniswapsDistributor) {
  // These two swap places if their addresses are sorted in lower case.
  const std::string first = "0xD1220A0cf47c7B9Be7A2E6BA89F429762e7b9aDb";
  const std::string second = "0xbbBBBBBBbbbBbbBbbbbbbbbbbbbbbbbbbbbbbbbb";
  const std::string upper = "0xBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBB";
  ok(formatted("strm {},1 {},2 >list", upper, lower_case(first)));
  EXPECT_EQ(
      ok("vkmr --scheme uniswap --cross-check <list"),
      ok(formatted("strm 0,{},2 1,{},1 | vkmr --scheme keccak --sort --types uint,address,uint",
                   first, lower_case(second))));
  EXPECT_THAT(ok("tac five.csv | vkmr --scheme uniswap"),
              ::testing::StartsWith("0xa700b84ef6e923b3"));
  fails("cat list list | vkmr --scheme uniswap", 2, "line 4: it repeats the address of line 2");
  fails("sed 2s/2$/0/ list | vkmr --scheme uniswap", 2, "line 2, column 2: the amount is zero");
  fails("vkmr --scheme uniswap --concat list five.csv", 2, "takes no parts");
  fails("vkmr --scheme uniswap --no-sort list", 2, "its own types, order and encoding");

  ok("vkmr --tag --scheme uniswap five.csv >R; vkmr prove --expect R --format claims five.csv "
     ">all");
  EXPECT_EQ(ok("jq -S . all | vkmr verify --root R"),
            "OK: 5 proofs\ntotal     15 (column 3, uint256)\n");
  for (const auto& [damage, cause] : {std::pair(".tokenTotal = \"0x10\"", "wrong total"),
                                      {".merkleRoot = .claims[].proof[0]", "wrong root"},
                                      {".claims[].index += 1", "wrong root"}})
    fails(formatted("jq 'first({})' all | vkmr verify --root R", damage), 1, cause);
}

TEST_F(Ethereum, ChecksAWholeFileOfClaims) {
  for (const char* tree : {"openzeppelin", "keccak --encoding abi"}) {
    ok(
        formatted("seq -f '0x%040.0f,0.5' 7000 >list; vkmr --tag --decimals 1 --types address,uint "
                  "--scheme {} list >R; vkmr prove --expect R --format claims list >all",
                  tree));
    EXPECT_EQ(ok("vkmr verify --root R all"),
              "OK: 7000 proofs\ntotal     35000 (column 2, uint256), or 3500 tokens\n");
    fails("sed 3d all | vkmr verify --root R", 1, "it has 6999 claims, and the tree has 7000 rows");
    fails("sed '3d; 9p' all | vkmr verify --root R", 1, "another stands twice");
    fails("sed '5s/0x0/0x1/' all | vkmr verify --root R", 1, "line 5: wrong address");
  }
  EXPECT_THAT(run("vkmr prove --format claims five.csv --index 1,2" + typed_ + "| " + verify_).err,
              ::testing::HasSubstr("does not have every claim"));
  const std::string named = "vkmr prove five.csv --index 1" + typed_ +
                            "| jq '{address: .value[0], amount: .value[1], proof: .path}";
  ok(named + "' | " + verify_);
  fails(named + " | .amount = 3' | " + verify_, 1, "wrong root");
  ok("seq 20000 | tee n | vkmr --tag --scheme openzeppelin --types uint16 >R; vkmr prove --expect "
     "R "
     "--all --format multiproof n | vkmr verify --root R");
}

TEST_F(Ethereum, NamesTheOptionsThatGiveAnExpectedRoot) {
  for (const std::string options :
       {"--scheme uniswap", "--scheme keccak --types address,uint256 --sort --encoding abi",
        "--scheme openzeppelin --types index,address,uint256 --no-sort"}) {
    fails(formatted("vkmr{}five.csv --expect $(vkmr {} <five.csv)", typed_, options), 1,
          formatted("; {} gives that root", options));
  }
  fails("vkmr five.csv --expect $ROOT" + typed_, 1, "no other Ethereum scheme");
}

TEST_F(Ethereum, NamesWhatItCannotReadInADump) {
  ok("vkmr prove --format openzeppelin five.csv >dump" + typed_);
  for (const auto& [amount, cause] : {std::pair("1234567890123456800", "the rounded number"),
                                      {"1e+21", "the rounded number"},
                                      {"[[1]]", "does not support its nested arrays"}})
    fails(formatted("sed 's/\"2\"]/{}]/' dump | vkmr prove --tree - --all", amount), 2, cause);
}

TEST_F(Ethereum, ReadsDumpsAndChecksEveryHash) {
  EXPECT_EQ(ok("vkmr prove --format openzeppelin five.csv" + typed_ +
               "| tee dump | jq -c '[.values[].treeIndex]'"),
            "[6,7,8,5,4]\n");
  EXPECT_EQ(ok("jq '{values, extra: {a: [[null]]}, tree, leafEncoding, format}' dump | vkmr prove "
               "--tree - --all"),
            ok("vkmr prove --all five.csv" + typed_));
  ok("vkmr prove --tree dump --format openzeppelin | cmp - dump");
  for (const char* damage :
       {".tree[1] = .tree[2]", ".tree[0] = .tree[1]", ".values[4].value[1] = 6",
        ".values[0].treeIndex = 7", ".values[0].treeIndex = 0", ".values |= .[1:]",
        ".values[0].value = null", ".tree = [.tree]"}) {
    fails(formatted("jq '{}' dump | vkmr prove --tree - --index 1", damage), 2, "damaged dump");
  }
  EXPECT_EQ(
      ok(R"sh(echo 123456789012345678901234567891 | vkmr prove --scheme openzeppelin --types uint256 --format openzeppelin |
                  sed 's/"\(123[0-9]*\)"/\1/' | vkmr prove --tree - --all | jq -c .value)sh"),
      "[\"123456789012345678901234567891\"]\n");
  ok("jq -r '.tree[]' dump >hashes; vkmr prove --scheme openzeppelin --input hash --format "
     "openzeppelin hashes | tee simple | "
     "vkmr prove --tree - --record $(head -n 1 hashes) --format multiproof | "
     "vkmr verify --scheme openzeppelin --root $(vkmr --scheme openzeppelin --input hash <hashes)");
  fails(R"(jq '.hash = "custom"' simple | vkmr prove --tree - --all)", 2,
        "hash function of its own");
}

TEST_F(Ethereum, StreamsOnlyWhatItCan) {
  const std::string keccak = " --scheme keccak --types address,uint256 ";
  const std::string root = ok("vkmr <five.csv" + keccak);
  ok("head -n 2 five.csv | vkmr --save-tree t --save-state s" + keccak);
  EXPECT_EQ(ok("tail -n 3 five.csv | vkmr --resume t --save-tree t"), root);
  EXPECT_EQ(ok("tail -n 3 five.csv | vkmr --first-index 2 --save-state shard" + keccak +
               "&& vkmr merge s shard"),
            root);
  EXPECT_EQ(ok("vkmr prove --resume s --skip-saved five.csv --address " + address_of('4') + keccak),
            ok("vkmr prove --index 3 five.csv" + keccak));
  EXPECT_THAT(run("sed '2s/,2/,9/' five.csv >edited; vkmr --diff t edited").out,
              ::testing::StartsWith("2c2\n> " + address_of('2') + ",9\n"));

  for (const std::string& command :
       {"--save-state x" + typed_, "--no-sort --save-tree x" + typed_,
        "--sort --save-state x" + keccak, std::string("--sort --resume s")})
    fails("vkmr five.csv " + command, 2, "cannot be built in parts");
  fails("vkmr prove five.csv --consistency 1" + keccak, 2, "needs --scheme rfc6962");
  fails("vkmr prove five.csv --index 1 --format multiproof" + keccak, 2,
        "needs --scheme openzeppelin");
  fails("vkmr five.csv --scheme openzeppelin", 2, "needs --types");
  fails("vkmr five.csv --types address,uint256", 2, "--types needs --scheme");
  fails("vkmr five.csv --sort", 2, "need --scheme");
  fails("vkmr </dev/null" + typed_, 2, "no records");
  fails("vkmr --scheme keccak five.csv", 2, "use --types");
}

using EthereumVectors = Ethereum;

TEST_F(EthereumVectors, PassOnBothEngines) {
  VKMR_SKIP_WITHOUT_VECTORS();
  ok(formatted("cp -f {}/* .", shell_word((vectors_folder() / "ethereum").string())));
  const std::map<std::string, std::string> options{
      {"oz-standard", typed_},
      {"oz-standard-unsorted", typed_ + "--no-sort"},
      {"uniswap", "--scheme uniswap"},
      {"oz-simple", "--scheme openzeppelin --input hash"},
      {"mtjs-sortPairs", "--scheme keccak --types address,uint256"},
      {"mtjs-sort", "--scheme keccak --sort --types address,uint256"}};
  for (const std::string& line : split(trimmed(ok("tail -n +2 expected.tsv")), "\n")) {
    const std::vector<std::string> row = split(line, "\t");
    const std::string kind = split(row.at(1), " ").front();
    if (kind == "dump") {
      EXPECT_EQ(ok(formatted("vkmr prove --tree {} --expect {} --format openzeppelin", row[0],
                             row.at(2))),
                ok("jq -c . " + row[0]));
    } else if (kind == "oz-proofs" || kind == "oz-multiproof") {
      ok(formatted("vkmr verify{}--root {} {}", typed_, row.at(2), row[0]));
    } else {
      for (const char* device : {"cpu", "vulkan"}) {
        EXPECT_EQ(ok(formatted("vkmr {} --device {} <{}", options.at(kind), device, row[0])),
                  row.at(2) + "\n")
            << line;
      }
    }
  }
  EXPECT_EQ(ok("vkmr prove five.csv --format openzeppelin" + typed_), ok("jq -c . five.dump.json"));
  EXPECT_EQ(ok("vkmr prove five.csv --format multiproof --index 0,2,3" + typed_ +
               "| jq -c 'del(.leafHashes)'"),
            ok("jq -c . five.multiproof.json"));
  EXPECT_EQ(ok("vkmr prove five.csv --format claims" + typed_ + "| jq -c '[.[]]'"),
            ok("jq -c . five.proofs.json"));
  EXPECT_EQ(ok("vkmr prove five.csv --scheme uniswap --format claims"),
            ok("jq -c . five.uniswap.json"));
}

TEST_F(EthereumVectors, IncludeSheetsAsPeopleSaveThem) {
  VKMR_SKIP_WITHOUT_VECTORS();
  ok(formatted("cp -r {}/* .", shell_word((vectors_folder() / "field/forms").string())));
  const std::string root = "0x26a5f6730868b864a788088be6da8e65fb3e19b6e7614e7790acceaf4fe7a7ae";
  for (const char* file : {"clean.csv", "sep-head.csv", "title.csv", "apostrophe.csv", "upper.csv",
                           "nbsp.csv", "email.csv --columns wallet,amount",
                           "swapped.csv --columns Wallet,AMOUNT", "pipe.csv --delimiter '|'"})
    ok(formatted("vkmr{}--expect {} {}", typed_, root, file));
  for (const auto& [file, cause] : {std::pair("email.csv", "--columns"),
                                    {"swapped.csv", "--columns"},
                                    {"pipe.csv", "--delimiter"},
                                    {"first-fraction.csv", "line 1"},
                                    {"first-short.csv", "line 1"},
                                    {"first-ens.csv --header 1", "line 1"},
                                    {"three-bad.csv", "3 bad rows"},
                                    {"rows.jsonl", "JSON"}})
    fails(formatted("vkmr{}{}", typed_, file), 2, cause);
  ok(formatted("vkmr verify{}--root {} p-named.json", typed_, root));
}

TEST_F(Ethereum, RefusesAnAmountThatACommaHasSplit) {
  const std::string read = " | vkmr --decimals 18 --columns 1,2" + typed_;
  for (const char* sheet : {"A,1,000", "wallet,amount, A,12,5", "wallet,amount,note A,1,000"})
    fails(formatted("strm {} | sed s/A/{}/{}", sheet, address_of('1'), read), 2,
          "may be one amount");
  ok(formatted("strm wallet,amount,score {},1,250{}", address_of('1'), read));
}

TEST_F(Ethereum, TakesNoRecipientForATitle) {
  for (const char* start : {"wallet,amount pending,tbd", "bob.crypto,some",
                            "7EcDhSYGxXyscszYEp35KHN8vvw3svAuLKTzXwCFLtV,some"})
    fails(formatted("strm {} | cat - five.csv | vkmr{}", start, typed_), 2, "is not an address");
  fails("strm who,what bob,some | cat - five.csv | vkmr --header 1" + typed_, 2, "line 2");
  fails("strm Snapshot,2026 wallet,amount | cat - five.csv | vkmr --columns wallet,amount" + typed_,
        2, "line 1: it stands before the header");
}

TEST_F(Ethereum, HoldsEveryFieldOfAClaimToItsRow) {
  ok("vkmr --tag five.csv >R" + typed_ + "; vkmr prove --expect R --format claims five.csv >all");
  const std::string claim = "jq 'first(.[]) | . + {address: .value[0], amount: .value[1]} | ";
  ok(claim + ".' all | " + verify_);
  for (const char* damage :
       {".amount = 9", ".address |= sub(\"1\"; \"2\")", ".merkleRoot = .proof[0]"})
    fails(formatted("{}{}' all | {}", claim, damage, verify_), 1, "wrong ");
  ok("vkmr prove --expect R --format claims --index 0 five.csv | vkmr verify --root R --record "
     "$(head -n 1 five.csv)");

  ok("head -n 1 five.csv | sed s/,1/,9/ >>five.csv; vkmr --tag five.csv >R" + typed_);
  fails(
      R"sh(vkmr prove --expect R --all five.csv | jq -r '"\"\(.value[0])\": \({value, proof: .path})"' | )sh"
      "paste -sd , | sed 's/.*/{&}/' | vkmr verify --root R",
      1, "one stands twice");
  fails(formatted("echo {},1 | vkmr prove --scheme uniswap --format claims | sed s/5aA/5AA/ | {}",
                  checksummed_, verify_),
        2, "its checksum is wrong");
}

}  // namespace
}  // namespace vkmr::test
