#include <gmock/gmock.h>
#include <unistd.h>

#include <future>

#include "base/hex.hpp"
#include "dataset/pushed_bytes.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "engines/samples.hpp"
#include "formats/state.hpp"
#include "input/transaction.hpp"
#include "support/shell.hpp"
#include "vkmr.h"

namespace vkmr::test {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using Records = std::vector<std::string>;
using Context = std::shared_ptr<vkmr_context>;

/// "ok", or the status and the message.
std::string told(vkmr_status status) {
  return status == VKMR_OK ? "ok" : formatted("{} {}", static_cast<int>(status), vkmr_message());
}

Context context_on(const char* device) {
  const vkmr_context_options options{.struct_size = sizeof options, .device = device};
  vkmr_context* context = nullptr;
  EXPECT_EQ(told(vkmr_context_new(&options, &context)), "ok");
  return {context, vkmr_context_free};
}

/// Results come as text, or else as what told() gives.
class Tree {
 public:
  /// A context that is made here is freed before the tree is used.
  explicit Tree(vkmr_tree_options options = {}, const Context& context = context_on(nullptr)) {
    options.struct_size = sizeof options;
    creation = told(vkmr_tree_new(context.get(), &options, &tree));
  }
  template <std::invocable<vkmr_context*, vkmr_tree**> Make>
  explicit Tree(const Make& make) : creation(told(make(context_on(nullptr).get(), &tree))) {}
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  ~Tree() { vkmr_tree_free(tree); }

  std::string write(std::string_view bytes) const {
    return told(vkmr_tree_write(tree, bytes.data(), bytes.size()));
  }

  std::string add(const Records& records) const {
    std::vector<std::size_t> sizes(records.size());
    std::transform(records.begin(), records.end(), sizes.begin(),
                   [](auto& one) { return one.size(); });
    return told(vkmr_tree_add(tree, lines_of(records, "").data(), sizes.data(), sizes.size()));
  }

  std::string root() {
    Digest digest{};
    const vkmr_status status = vkmr_tree_root(tree, digest.data(), &size);
    return status == VKMR_OK ? to_hex(digest) : told(status);
  }

  template <class Function, class... Number>
  std::string text(Function function, Number... number) const {
    const char* given = "";
    const vkmr_status status = function(tree, number..., &given);
    EXPECT_EQ(given == nullptr, status != VKMR_OK);
    return given != nullptr ? given : told(status);
  }
  [[nodiscard]] std::string state() const { return text(vkmr_tree_state); }
  [[nodiscard]] std::string proof(std::uint64_t index) const {
    return text(vkmr_tree_prove, index);
  }

  vkmr_tree* tree = nullptr;
  std::string creation;
  std::uint64_t size = 0;
};

std::string root_of(const Records& records, SchemeId scheme = SchemeId::bitcoin) {
  return to_hex(oracle::root(scheme, records));
}

std::string verdict(const std::string& proofs, vkmr_trusted trusted) {
  trusted.struct_size = sizeof trusted;
  return told(vkmr_verify(proofs.data(), proofs.size(), &trusted));
}

std::string as_utf16(std::string_view ascii) {
  std::string units = "\xff\xfe";
  for (const char byte : ascii) units += {byte, '\0'};
  return units;
}

struct Format {
  vkmr_tree_options options;
  Spec format;
};

const std::vector<Format> kFormats{
    {{}, {}},
    {{.flags = VKMR_EXACT}, {.exact = true}},
    {{.flags = VKMR_NUL_SEPARATED}, {.nul_separated = true}},
    {{.header_lines = 2}, {.header_lines = 2}},
    {{.chunk_size = 5}, {.chunk_size = 5}},
    {{.input = "hex"}, {.encoding = Encoding::hex}},
};

/// What Tree::root() must give for an input that ends after `bytes`.
std::string expected_of(const std::string& bytes, const Spec& format) {
  const Result result = run_reference(SchemeId::bitcoin, bytes, {format});
  return result.error.empty() ? result.root : "2 " + result.error;
}

TEST(Library, TheRootSoFarIsThatOfTheBytesSoFar) {
  for (const std::string& text :
       {"61\r\n\r\n6263\n\n64\r\n65"s, "\xef\xbb\xbf"s + "61\n62\n63\n", "\xef\xbb\r\n\0b\0\0c\r"s,
        as_utf16("61\r\n62\n63") + "\x3d\xd8\0\xde"s}) {
    for (const auto& [options, format] : kFormats) {
      Tree tree(options);
      for (std::size_t size = 1; size <= text.size(); ++size) {
        tree.write(text.substr(size - 1, 1));
        const std::string found = tree.root();
        const std::string expected = expected_of(text.substr(0, size), format);
        // Bad hex that holds a NUL has two faults, and either may be named.
        if (format.encoding == Encoding::hex && expected.find("NUL") != std::string::npos) {
          ASSERT_THAT(found, ::testing::StartsWith("2 "));
          continue;
        }
        ASSERT_EQ(found, expected) << size << " bytes of " << to_hex(bytes_of(text));
      }
    }
  }
}

TEST(Library, TakesAJsonArrayInPieces) {
  const std::string hash = to_hex(oracle::leaf(SchemeId::bitcoin, "a"));
  const std::string text = formatted("header\n\n[\n\"{0}\",\n\"{0}\"]\n", hash);
  Tree tree({.header_lines = 1, .input = "hash"});
  for (const char byte : text) {
    // Until it is closed, it has no root.
    if (byte != '\n') {
      EXPECT_THAT(tree.root(), ::testing::StartsWith("2 "));
    }
    tree.write({&byte, 1});
  }
  EXPECT_EQ(tree.root(), root_of({"a", "a"}));
}

TEST(Library, TakesPiecesOfAnySize) {
  std::string text;
  for (const std::string& record : random_records(5000, 1800))
    text += to_hex(bytes_of(record)) + "\r\n";
  text += std::string(kGatheredBytes + 2, 'a') + "\nbb";
  for (const Format& chosen : {kFormats[0],
                               kFormats[3],
                               kFormats[5],
                               {{.chunk_size = 3'000'000}, {.chunk_size = 3'000'000}}}) {
    const auto engine = make_cpu_engine(bitcoin_scheme());
    const std::string expected = run_engine(*engine, text, {chosen.format}).root;
    for (const std::size_t piece :
         {std::size_t{999}, kGatheredBytes - 1, kGatheredBytes + 1, text.size()}) {
      Tree tree(chosen.options);
      for (std::size_t at = 0; at < text.size(); at += piece) {
        ASSERT_EQ(tree.write(std::string_view(text).substr(at, piece)), "ok");
      }
      EXPECT_EQ(tree.root(), expected) << piece;
    }
  }
}

TEST(Library, TakesWholeRecordsOfAnyBytes) {
  Records all{"", "a\nb", "\r", "\0"s, "", "\xef\xbb\xbf"};
  Tree tree({.scheme = "rfc6962"});
  EXPECT_EQ(tree.add({}), "ok");
  EXPECT_EQ(tree.root(), root_of({}, SchemeId::rfc6962));
  tree.add(all);
  for (const Records& more :
       {random_records(3), {random_record(kGatheredBytes, 1)}, random_records(300)}) {
    tree.add(more);
    all.insert(all.end(), more.begin(), more.end());
  }
  EXPECT_EQ(tree.root(), root_of(all, SchemeId::rfc6962));
  EXPECT_EQ(tree.size, all.size());
}

TEST(Library, KeepsTheOrderOfAllThreeWaysToAppend) {
  const Shell folder;
  folder.write("file", "\xef\xbb\xbfhead\r\ne\r\nf");
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      std::fopen(folder.path("file").string().c_str(), "rb"), std::fclose);
  Tree tree({.header_lines = 1});
  tree.add({"a"});
  tree.write("head\nb\nc");
  tree.add({"d"});
  EXPECT_EQ(told(vkmr_tree_read(tree.tree, fileno(file.get()))), "ok");
  tree.write("head\ng");
  EXPECT_EQ(tree.root(), root_of({"a", "b", "c", "d", "e", "f", "g"}));
  EXPECT_EQ(std::fseek(file.get(), 0, SEEK_SET), 0) << "the descriptor was closed";
}

TEST(Library, FollowsTheRulesOfABlock) {
  const std::vector<Transaction> block{transaction(1, true), transaction(2, true),
                                       transaction(3, false)};
  const auto shown = [](const std::vector<Digest>& leaves) {
    return format_digest(oracle::root(SchemeId::bitcoin, leaves), ByteOrder::display);
  };
  Tree plain({.flags = VKMR_KEEP_LEAVES, .input = "tx"});
  Tree witness({.input = "wtx"});
  for (const Transaction& one : block) {
    plain.add({one.wire});
    witness.add({one.wire});
  }
  EXPECT_EQ(plain.root(),
            shown(oracle::leaves(SchemeId::bitcoin,
                                 {block[0].stripped, block[1].stripped, block[2].stripped})));
  std::vector<Digest> leaves =
      oracle::leaves(SchemeId::bitcoin, {"", block[1].wire, block[2].wire});
  leaves[0] = {};
  EXPECT_EQ(witness.root(), shown(leaves));

  const Digest root = parse_digest(plain.root());
  const std::string& wire = block[1].wire;
  EXPECT_EQ(
      verdict(
          plain.proof(1),
          {.record_size = wire.size(), .root = root.data(), .record = wire.data(), .input = "tx"}),
      "ok");

  plain.add({block[2].wire});
  EXPECT_THAT(plain.root(), HasSubstr("CVE-2012-2459"));
  EXPECT_THAT(plain.state(), HasSubstr("CVE-2012-2459"));
  EXPECT_EQ(Tree({.state = witness.state().c_str()}).root(), witness.root());
  EXPECT_THAT(Tree({.input = "tx", .state = witness.state().c_str()}).creation,
              HasSubstr("saved with --input wtx"));
  EXPECT_THAT(Tree({.scheme = "rfc6962", .input = "txid"}).creation, HasSubstr("scheme bitcoin"));
}

TEST(Library, GoesOnFromAState) {
  Tree first({.scheme = "rfc6962"});
  first.write("a\nb\nc");
  const std::string state = first.state();
  Tree second({.flags = VKMR_KEEP_LEAVES, .state = state.c_str()});
  second.add({"d", "e"});
  const Digest root = oracle::root(SchemeId::rfc6962, Records{"a", "b", "c", "d", "e"});
  EXPECT_EQ(second.root(), to_hex(root));
  EXPECT_EQ(verdict(second.proof(3),
                    {.record_size = 1, .scheme = "rfc6962", .root = root.data(), .record = "d"}),
            "ok");
  EXPECT_THAT(second.proof(2), StartsWith("2 index 2 lies inside the resumed state"));

  EXPECT_EQ(Tree({.scheme = "bitcoin", .state = state.c_str()}).creation,
            "2 state: its scheme is rfc6962, not bitcoin");
  EXPECT_THAT(Tree({.state = state.substr(0, 90).c_str()}).creation, HasSubstr("damaged state"));
}

TEST(Library, ProvesWhileTheTreeGrows) {
  Tree tree({.flags = VKMR_KEEP_LEAVES, .scheme = "rfc6962"});
  const Records all = random_records(520);
  std::vector<Digest> roots{oracle::sha256("")};
  for (std::size_t size = 1; size <= all.size(); ++size) {
    // The leaf of the unfinished line must not stay.
    tree.write(all[size - 1].substr(0, 1));
    ASSERT_THAT(tree.proof(size - 1), StartsWith("{"));
    tree.write(all[size - 1].substr(1) + "\n");
    roots.push_back(parse_digest(tree.root()));

    const std::size_t index = size * 7919 % 13 * size / 13;
    ASSERT_EQ(verdict(tree.proof(index), {size, size, all[index].size(), "rfc6962",
                                          roots[size].data(), nullptr, all[index].data()}),
              "ok");
    ASSERT_EQ(
        verdict(tree.text(vkmr_tree_prove_consistency, index),
                {.scheme = "rfc6962", .root = roots[size].data(), .old_root = roots[index].data()}),
        "ok");
  }
  EXPECT_EQ(to_hex(roots.back()), root_of(all, SchemeId::rfc6962));
  EXPECT_THAT(tree.proof(all.size()), HasSubstr("past the end"));
  EXPECT_EQ(tree.root(), to_hex(roots.back()));
  EXPECT_THAT(Tree().proof(0), HasSubstr("without keeping its leaves"));
  EXPECT_THAT(Tree({.flags = VKMR_KEEP_LEAVES}).text(vkmr_tree_prove_consistency, 0U),
              HasSubstr("no consistency proofs"));
}

TEST(Library, VerifiesOnlyWhatIsTrusted) {
  Tree tree({.flags = VKMR_KEEP_LEAVES});
  tree.add({"", "b", "c"});
  const std::string proof = tree.proof(0);
  const Digest root = parse_digest(tree.root());
  const Digest leaf = oracle::leaf(SchemeId::bitcoin, "");
  EXPECT_EQ(verdict(proof, {.root = root.data(), .record = ""}), "ok");
  EXPECT_EQ(verdict(proof, {.root = root.data(), .leaf = leaf.data()}), "ok");
  EXPECT_THAT(verdict(proof, {.record_size = 1, .root = root.data(), .record = "b"}),
              HasSubstr("wrong leaf"));
  EXPECT_THAT(verdict(proof, {.root = leaf.data(), .record = ""}),
              StartsWith("1 line 1: wrong root"));
  EXPECT_THAT(verdict(proof, {.records = 4, .root = root.data(), .record = ""}),
              HasSubstr("wrong size"));
  EXPECT_THAT(verdict(proof, {.scheme = "rfc6962", .root = root.data(), .record = ""}),
              HasSubstr("wrong scheme"));
  EXPECT_EQ(verdict("", {.root = root.data(), .record = ""}), "2 no proofs");
  EXPECT_THAT(verdict(proof, {.root = root.data()}), HasSubstr("are all NULL"));
  EXPECT_THAT(verdict(proof, {.root = root.data(), .old_root = root.data()}),
              HasSubstr("no consistency proof"));
  EXPECT_EQ(verdict(proof, {}), "2 `root` is NULL");
  EXPECT_EQ(verdict(proof, {.record_size = 1, .root = root.data()}), "2 `record` is NULL");
}

TEST(Library, GivesNoRootOnceRecordsAreLost) {
  const std::vector<std::pair<std::function<void(Tree&)>, std::string>> losses{
      {[](Tree& tree) { tree.write("\n\nzz\n"); }, "2 line 3: 'z' is not a hex digit"},
      {[](Tree& tree) { tree.add({"short"}); },
       "2 record 2: a hash has 32 bytes (64 hex digits), not 5"},
      {[](Tree& tree) { vkmr_tree_write(tree.tree, nullptr, 1); }, "2 `bytes` is NULL"},
      {[](Tree& tree) { vkmr_tree_add(tree.tree, "", nullptr, 1); }, "2 `sizes` is NULL"},
      {[](Tree& tree) { vkmr_tree_read(tree.tree, -1); }, "2 cannot read: Bad file descriptor"},
  };
  for (const auto& [lose, message] : losses) {
    Tree tree({.flags = VKMR_KEEP_LEAVES, .input = "hash"});
    tree.add({std::string(32, 'a')});
    lose(tree);
    EXPECT_EQ(tree.root(), message);
    EXPECT_EQ(tree.add({std::string(32, 'b')}), message);
    EXPECT_EQ(tree.state(), message);
    EXPECT_EQ(tree.proof(0), message);
  }
}

TEST(Library, AStateBringsItsOptions) {
  const Tree of_hex({.input = "hex"});
  EXPECT_EQ(of_hex.write("61\n62\n"), "ok");
  const std::string state = of_hex.state();
  Tree resumed({.state = state.c_str()});
  EXPECT_EQ(resumed.write("63\n"), "ok");
  EXPECT_EQ(resumed.root(), format_digest(oracle::root(SchemeId::bitcoin, Records{"a", "b", "c"})));
  EXPECT_THAT(Tree({.chunk_size = 2, .state = state.c_str()}).creation,
              StartsWith("2 state: it was saved"));

  // Hashing a row as a line of text would give a wrong root.
  const std::string of_rows =
      format_state(SavedState::empty({.scheme = &keccak_scheme(), .types = "uint8"}));
  Tree rows({.state = of_rows.c_str()});
  EXPECT_EQ(rows.write("1\n"), "ok");
  EXPECT_EQ(rows.root(), root_of({"\1"}, SchemeId::keccak));
}

TEST(Library, BuildsEthereumsTreesFromRows) {
  Records rows;
  for (const char digit : "54321"s)
    rows.push_back(formatted("0x{},{}", std::string(40, digit), digit));
  // The roots are from OpenZeppelin's library and Uniswap's script.
  for (const auto& [spec, root] :
       {std::pair("scheme=openzeppelin types=address,uint256", "d4f21291fe2233ad"),
        {"scheme=uniswap", "a700b84ef6e923b3"}}) {
    Tree added({.flags = VKMR_KEEP_LEAVES, .spec = spec});
    Tree written({.flags = VKMR_KEEP_LEAVES, .spec = spec});
    written.write("wallet,amount\n");
    for (const std::string& row : rows) {
      EXPECT_EQ(added.add({row}) + written.write(row + "\n"), "okok");
      EXPECT_EQ(added.root(), written.root());
    }
    EXPECT_THAT(added.root(), StartsWith(root));
    EXPECT_EQ(added.size, 5U);
    EXPECT_EQ(added.proof(2), written.proof(2));
    EXPECT_THAT(added.state(), HasSubstr("cannot be built in parts"));

    const Digest digest = parse_digest(added.root());
    const std::string row = (spec == "scheme=uniswap"s ? "2,"s : ""s) + rows[2];
    vkmr_trusted trusted{.records = 5,
                         .record_size = row.size(),
                         .root = digest.data(),
                         .record = row.data(),
                         .spec = spec};
    EXPECT_EQ(verdict(added.proof(2), trusted), "ok");
    EXPECT_THAT(verdict(added.proof(1), trusted), StartsWith("1 "));
  }
  EXPECT_THAT(Tree({.spec = "scheme=keccak types=uint8"}).add({"1\n2"}),
              HasSubstr("more than one row"));
}

TEST(Library, SavesTreesAndProvesFromThem) {
  const Shell shell;
  const std::string path = shell.path("tree").string();
  const auto open = [&](vkmr_context* context, vkmr_tree** tree) {
    return vkmr_tree_open(context, path.c_str(), tree);
  };
  Tree whole({.flags = VKMR_KEEP_LEAVES, .spec = "scheme=rfc6962"});
  ASSERT_EQ(told(vkmr_tree_save(whole.tree, path.c_str())), "ok");
  std::uint64_t size = 0;
  for (const std::uint64_t end : {1U, 256U, 700U, 70000U}) {
    Records more;
    while (size < end) more.push_back(std::to_string(++size));
    Tree opened(open);
    whole.add(more);
    opened.add(more);
    for (const std::uint64_t index : {std::uint64_t{0}, end / 3, end - 1}) {
      EXPECT_EQ(opened.proof(index), whole.proof(index));
      EXPECT_EQ(opened.text(vkmr_tree_prove_consistency, index),
                whole.text(vkmr_tree_prove_consistency, index));
    }
    ASSERT_EQ(told(vkmr_tree_save(opened.tree, path.c_str())), "ok");
  }
  ASSERT_EQ(told(vkmr_tree_save(whole.tree, shell.path("whole").string().c_str())), "ok");
  EXPECT_TRUE(shell.read("tree") == shell.read("whole"));
  shell.write("tree", "data");
  EXPECT_THAT(told(vkmr_tree_save(whole.tree, path.c_str())), HasSubstr("not replaced"));
  EXPECT_THAT(Tree(open).creation, StartsWith("2 "));
}

TEST(Library, MergesShards) {
  Tree first;
  Tree second({.first_index = 1});
  EXPECT_EQ(first.add({"a"}) + second.add({"b", "c"}), "okok");
  const std::array texts{second.state(), first.state()};
  const auto merging = [&](const std::vector<const char*>& states) {
    return [states](vkmr_context* context, vkmr_tree** tree) {
      return vkmr_tree_merge(context, states.data(), states.size(), tree);
    };
  };
  EXPECT_EQ(Tree(merging({texts[0].c_str(), texts[1].c_str()})).root(), root_of({"a", "b", "c"}));
  EXPECT_THAT(Tree(merging({texts[0].c_str()})).root(), HasSubstr("it is a shard"));
  EXPECT_THAT(Tree(merging({texts[0].c_str(), texts[0].c_str()})).creation, HasSubstr("overlap"));
}

std::string path_root(const Context& context, const std::filesystem::path& path, const char* spec) {
  Digest root{};
  const vkmr_status status =
      vkmr_path_root(context.get(), path.string().c_str(), spec, nullptr, root.data(), nullptr);
  return status == VKMR_OK ? to_hex(root) : told(status);
}

TEST(Library, GivesTheRootsOfPaths) {
  const Shell shell;
  ASSERT_EQ(
      shell.run("mkdir -p d/sub; seq 10000 >d/sub/big; echo a >d/a; printf '%s\\n' a b c | gzip >z")
          .status,
      0);
  const Context context = context_on(nullptr);
  EXPECT_THAT(path_root(context, shell.path("d"), nullptr), StartsWith("0e1debc9a81f9b42"));
  EXPECT_THAT(path_root(context, shell.path("d/sub/big"), nullptr), StartsWith("8f01bd682632b806"));
  EXPECT_EQ(path_root(context, shell.path("z"), "decompress"), root_of({"a", "b", "c"}));
  for (const auto& [spec, cause] : {std::pair("exact=0", "takes no value"),
                                    {"header", "needs a value"},
                                    {"colour", "does not know"},
                                    {"", "gzip"}})
    EXPECT_THAT(path_root(context, shell.path("z"), spec), HasSubstr(cause));
}

TEST(Library, ReportsProgressAndIsCancelled) {
  const Shell shell;
  ASSERT_EQ(shell.run("mkdir d; truncate -s 1T d/huge").status, 0);
  int reports = 0;
  const auto until_under_way = [](void* count, std::uint64_t done, std::uint64_t /*total*/) {
    ++*static_cast<int*>(count);
    return done > 0 ? 1 : 0;
  };
  const vkmr_context_options options{.struct_size = sizeof options,
                                     .device = "cpu",
                                     .progress = until_under_way,
                                     .user = &reports};
  vkmr_context* made = nullptr;
  ASSERT_EQ(told(vkmr_context_new(&options, &made)), "ok");
  const Context context(made, vkmr_context_free);
  for (const auto& [path, spec] : {std::pair<const char*, const char*>("d/huge", nullptr),
                                   {"d", nullptr},
                                   {"d", "recursive"},
                                   {"d/huge", "scheme=fsverity"}})
    EXPECT_EQ(path_root(context, shell.path(path), spec), "6 it was cancelled");
  EXPECT_GE(reports, 8);

  Tree tree({.chunk_size = 4096}, context);
  const os::File file = os::File::open(shell.path("d/huge").string());
  EXPECT_EQ(told(vkmr_tree_read(tree.tree, static_cast<int>(file.native_handle()))),
            "6 it was cancelled");
  EXPECT_EQ(tree.root(), "6 it was cancelled");
}

TEST(Library, RefusesBadOptions) {
  EXPECT_THAT(Tree({.scheme = "keccak", .spec = "sort"}).creation,
              HasSubstr("`spec` has all the options"));
  EXPECT_EQ(Tree({.scheme = "md5"}).creation, "2 unknown scheme 'md5'");
  EXPECT_THAT(Tree({.input = "a\nb"}).creation, StartsWith("2 unknown input 'a\\x0ab'"));
  EXPECT_THAT(Tree({.flags = 8}).creation, HasSubstr("a flag is set"));
  EXPECT_THAT(Tree({.header_lines = 1, .chunk_size = 1}).creation,
              StartsWith("2 --chunk-size cannot go with --header"));
  EXPECT_THAT(Tree({}, context_on("cpu:abacus")).creation,
              StartsWith("3 this processor has no kernel"));
  EXPECT_EQ(Tree({}, nullptr).creation, "2 `context` is NULL");
  EXPECT_EQ(told(vkmr_context_new(nullptr, nullptr)), "2 `context` is NULL");
  EXPECT_EQ(Tree({.scheme = "md5"}).root(), "2 `tree` is NULL");
}

TEST(Library, TakesTheStructsOfALaterHeader) {
  struct {
    vkmr_tree_options known{.scheme = "rfc6962"};
    std::uint64_t later = 0;
  } options;
  const auto create = [&](std::uint64_t size) {
    options.known.struct_size = size;
    vkmr_tree* tree = nullptr;
    const vkmr_status status = vkmr_tree_new(context_on(nullptr).get(), &options.known, &tree);
    vkmr_tree_free(tree);
    return told(status);
  };
  EXPECT_EQ(create(sizeof options), "ok");
  options.later = 1;
  EXPECT_EQ(create(sizeof options.known), "ok");
  EXPECT_THAT(create(sizeof options), HasSubstr("a field is set"));
  EXPECT_THAT(create(0), HasSubstr("struct_size is 0"));
}

#ifdef __linux__
TEST(Library, RefusesTheWrongEndOfAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  EXPECT_EQ(told(vkmr_tree_read(Tree().tree, ends[1])), "2 cannot read: Bad file descriptor");
  for (const int end : ends) ::close(end);
}

TEST(Library, FinishesACallOnAThreadThatIsCancelled) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  ASSERT_EQ(::write(ends[1], "a", 1), 1);
  ::close(ends[1]);
  Tree tree;
  std::thread([&] {
    ::pthread_cancel(::pthread_self());
    vkmr_tree_read(tree.tree, ends[0]);
    ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
  }).join();
  EXPECT_EQ(tree.root(), root_of({"a"}));
  ::close(ends[0]);
}
#endif

class Shared : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Devices, Shared, ::testing::Values("auto", "vulkan"),
                         [](const auto& device) { return std::string(device.param); });

TEST_P(Shared, AContextServesSeveralThreads) {
  const Context context = context_on(GetParam());
  const auto work = [&](std::size_t thread) {
    for (std::size_t turn = 1; turn <= 5; ++turn) {
      const Records records = random_records(100 * turn + thread, 2000);
      Tree tree({}, context);
      tree.add(records);
      EXPECT_EQ(tree.root(), root_of(records));
      // Each thread has its own message.
      const std::string name = std::to_string(thread);
      EXPECT_THAT(Tree({.scheme = name.c_str()}, context).creation, HasSubstr("'" + name));
    }
  };
  std::vector<std::future<void>> threads(3);
  for (std::size_t i = 0; i < threads.size(); ++i)
    threads[i] = std::async(std::launch::async, work, i);
  for (auto& thread : threads) thread.get();
}

}  // namespace
}  // namespace vkmr::test
