#include "job/diff.hpp"
#include "job/file_kind.hpp"
#include "job/operations_fixture.hpp"
#include "job/prove.hpp"
#include "job/verify.hpp"

namespace vkmr::test {
namespace {

// Proofs and differences from every kind of tree.
class Trees : public Operations {
 protected:
  std::string proofs_from_data(const DataRequest& request, const ProofRequest& proofs) {
    std::string text;
    prove_from_data(request, proofs, context_, [&](std::string_view more) { text += more; });
    return text;
  }

  std::string proofs_from_tree(const StoredTreeRequest& tree, const ProofRequest& proofs) {
    std::string text;
    prove_from_tree(tree, proofs, context_, [&](std::string_view more) { text += more; });
    return text;
  }

  /// Writes the file rows, and returns the path of their dump.
  std::string dump_of_rows() {
    write("rows", "1,one\n2,two\n3,three\n");
    return write("dump", proofs_from_data(data("rows", kRowOptions), {.format = &dump_format()}));
  }

  std::uint64_t differences(const std::string& old_path, const std::string& new_path) {
    return diff({old_path, {{new_path}}}, context_).comparison.count;
  }

  static constexpr std::string_view kRowOptions = "scheme=openzeppelin types=uint8,string";
};

TEST_F(Trees, AreToldFromDataAndFromEachOther) {
  using enum FileKind;
  for (const auto& [name, kind] : std::vector<std::pair<std::string, FileKind>>{
           {path("abc"), data},
           {path(""), folder},
           {"https://log.example/", url},
           {save("state", kAbc), state},
           {save("tree", kAbc), saved_tree},
           {dump_of_rows(), dump},
           {write("reordered", "\xef\xbb\xbf{ \"tree\" : [\n \"0x"), dump},
           {write("lines", R"({"format":"png","values":[1]})"), data}}) {
    EXPECT_EQ(IdentifiedFile(name).kind(), kind) << name;
  }
}

TEST_F(Trees, GiveTheSameProofsAsTheirData) {
  const std::string tree = save("tree", numbers(1, 300), "scheme=rfc6962");
  for (const ProofSubject& subject : std::vector<ProofSubject>{
           AllRecords(), std::vector<std::uint64_t>{299, 0, 299}, GivenRecord{"257"},
           RecordsFrom{write("list", "9\n7\n")}, Consistency{100}}) {
    EXPECT_EQ(proofs_from_tree({tree}, {subject}),
              proofs_from_data(data("to-save", "scheme=rfc6962"), {subject}));
  }
  const std::string dump = dump_of_rows();
  for (const ProofSubject& subject : std::vector<ProofSubject>{AllRecords(), GivenRecord{"2,two"}})
    EXPECT_EQ(proofs_from_tree({dump}, {subject}),
              proofs_from_data(data("rows", kRowOptions), {subject}));
}

TEST_F(Trees, ADumpRefusesOptionsThatContradictIt) {
  const std::string dump = dump_of_rows();
  for (const char* option : {"input=base64", "types=uint16,string", "scheme=keccak", "header=1",
                             "sort", "no-sort", "exact"}) {
    EXPECT_THAT(attempt([&] {
                  proofs_from_tree({dump, given(option)}, {AllRecords()});
                }),
                StartsWith("2 " + dump))
        << option;
  }
}

TEST_F(Trees, ADumpIsATreeToADiffToo) {
  const std::string dump = dump_of_rows();
  EXPECT_EQ(differences(dump, path("rows")), 0U);
  EXPECT_EQ(differences(write("edited", "1,one\n2,TWO\n3,three\n"), dump), 1U);
  EXPECT_THAT(attempt([&] { differences(dump, save("tree", kAbc)); }),
              HasSubstr("its scheme is bitcoin"));
}

TEST_F(Trees, ATaggedLineGivesTheSizeToProveAndToVerify) {
  const std::string tree = save("tree", {"61", "62", "63", "64"}, "scheme=rfc6962 input=hex");
  const TrustedRoot earlier = tagged(kAbc, "scheme=rfc6962 input=hex", SchemeId::rfc6962);
  VerifyRequest request{.file = write("proof", proofs_from_tree({.name = tree, .expected = earlier},
                                                                {GivenRecord{"62"}})),
                        .root = earlier,
                        .record = GivenRecord{"0x62"}};
  EXPECT_EQ(verify(request, context_, {}).proofs, 1U);
  request.size = 4;
  EXPECT_THAT(attempt([&] { verify(request, context_, {}); }), StartsWith("1 wrong size"));

  request = {.file = write("grew", proofs_from_tree({tree}, {Consistency{3}})),
             .root = tagged({"a", "b", "c", "d"}, "scheme=rfc6962", SchemeId::rfc6962),
             .old_root = earlier};
  EXPECT_EQ(verify(request, context_, {}).proofs, 1U);
}

TEST_F(Trees, AResumedStateProvesOnlyWhatFollowsIt) {
  write("more", "c\n");
  DataRequest request = data("more");
  request.resume = {save("state", {"a", "b"}, "scheme=rfc6962")};
  for (const ProofSubject& subject : std::vector<ProofSubject>{GivenRecord{"c"}, Consistency{2}})
    EXPECT_EQ(proofs_from_data(request, {subject}),
              proofs_from_data(data("abc", "scheme=rfc6962"), {subject}));
  for (const ProofSubject& subject :
       std::vector<ProofSubject>{std::vector<std::uint64_t>{1}, Consistency{1}})
    EXPECT_THAT(attempt([&] { proofs_from_data(request, {subject}); }),
                HasSubstr("inside the resumed state"));

  request.resume = {save("shard", {"b"}, "", 1)};
  request.outputs.state = path("shard");
  EXPECT_THAT(attempt([&] { proofs_from_data(request, {AllRecords()}); }),
              HasSubstr("needs the whole tree"));
}

TEST_F(Trees, VerifyingNeedsSomethingToTrust) {
  const VerifyRequest request{.file =
                                  write("proof", proofs_from_data(data("abc"), {AllRecords()}))};
  EXPECT_THAT(attempt([&] { verify(request, context_, {}); }),
              HasSubstr("a proof's own root proves nothing"));
}

}  // namespace
}  // namespace vkmr::test
