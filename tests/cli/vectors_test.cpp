// The public vectors, through the executable. One run takes many files, since a software driver is
// slow to start.

#include <sstream>

#include "base/text.hpp"
#include "cli/commands_fixture.hpp"
#include "support/vectors.hpp"

namespace vkmr::test {
namespace {

class PublicRoots : public Commands, public ::testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override { VKMR_SKIP_WITHOUT_VECTORS(); }

  std::vector<std::string> roots(const std::string& options,
                                 const std::vector<Vector>& rows) const {
    std::string command = formatted("vkmr --device {} {}", GetParam(), options);
    for (const Vector& row : rows) command += " " + shell_word(row.input.string());
    std::istringstream lines(ok(command));
    std::vector<std::string> found;
    for (std::string line; std::getline(lines, line);) found.push_back(line.substr(0, 64));
    found.resize(rows.size());
    return found;
  }

  void expect_roots(const std::string& options, const std::vector<Vector>& rows) const {
    const std::vector<std::string> found = roots(options, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      EXPECT_EQ(found[i], rows[i].expected) << rows[i].input;
    }
  }

  void expect_commitments(const std::string& options, const std::vector<Vector>& rows) const {
    const std::vector<std::string> found = roots(options, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Digest commitment =
          oracle::node(SchemeId::bitcoin, parse_digest(found[i], ByteOrder::display),
                       parse_digest(rows[i].leaf));
      EXPECT_EQ(format_digest(commitment), rows[i].expected) << rows[i].input;
    }
  }
};

TEST_P(PublicRoots, OfBitcoinBlocks) {
  expect_roots("--input txid", vectors_of_kind("btc-txids"));
  expect_roots("--input tx", vectors_of_kind("btc-rawtx"));
  expect_roots("--input tx", vectors_of_kind("btc-rawtx-witness"));
}

TEST_P(PublicRoots, OfWitnessTrees) {
  std::vector<Vector> rows = vectors_of_kind("btc-witness-commitment");
  expect_commitments("--input txid", rows);
  for (Vector& row : rows) row.input.replace_filename("rawtx-witness.hex");
  std::erase_if(rows, [](const Vector& row) { return !std::filesystem::exists(row.input); });
  ASSERT_FALSE(rows.empty());
  expect_commitments("--input wtx", rows);
}

TEST_P(PublicRoots, OfWholeBlocks) {
  std::vector<Vector> rows = vectors_of_kind("btc-rawtx-witness");
  for (const Vector& row : vectors_of_kind("btc-rawtx")) rows.push_back(row);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint64_t count = parse_unsigned(rows[i].count).value();
    shell_.write(std::to_string(i),
                 read_file(rows[i].input.parent_path() / "header.hex") +
                     (count < 0xfd ? formatted("{:02x}", count)
                                   : formatted("fd{:02x}{:02x}", count % 256, count / 256)) +
                     read_file(rows[i].input));
    rows[i].input = std::to_string(i);
  }
  expect_roots("--input block", rows);
  expect_roots("--input txid", vectors_of_kind("getblock-json"));
}

TEST_P(PublicRoots, OfFilesAsPeopleHaveThem) {
  expect_roots("--input block", field_vectors_of_kind("raw-block"));
  for (const char* kind : {"esplora-txids", "getblock-json"})
    expect_roots("--input txid", field_vectors_of_kind(kind));
  for (const char* kind : {"sums-as-leaves", "hashes"})
    expect_roots("--input hash", field_vectors_of_kind(kind));
  const std::string field = "cd " + shell_word((vectors_folder() / "field").string()) + "; ";
  ok(field + "cd sums; vkmr -c roots.check");
  ok(field +
     "vkmr verify --scheme rfc6962 --record-file go/own-3.record go/own-3.tlog-proof --root " +
     field_vectors_of_kind("go-data-tile").front().expected);
}

TEST_P(PublicRoots, OfLogs) {
  expect_roots("--scheme rfc6962 --input hex --exact", vectors_of_kind("rfc6962-hex"));
  expect_roots("--scheme rfc6962", vectors_of_kind("rfc6962-text"));
}

TEST_P(PublicRoots, OfNistMessages) {
  std::vector<Vector> messages;
  for (const Vector& row : vectors_of_kind("sha256-rsp")) {
    const std::size_t before = messages.size();
    std::istringstream file(read_file(row.input));
    std::size_t bits = 0;
    std::string message;
    for (std::string word, equals, digest; file >> word;) {
      if (word == "Len") file >> equals >> bits;
      if (word == "Msg") file >> equals >> message;
      if (word != "MD" || !(file >> equals >> digest)) continue;
      const std::string name = std::to_string(messages.size());
      shell_.write(name, message.substr(0, bits / 4) + "\n");
      const Digest twice = oracle::sha256(text_of(parse_digest(digest)));
      messages.push_back({.input = name, .expected = format_digest(twice)});
    }
    EXPECT_EQ(std::to_string(messages.size() - before), row.count);
  }
  expect_roots("--input hex --exact", messages);
}

INSTANTIATE_TEST_SUITE_P(On, PublicRoots,
                         ::testing::Values("cpu", "cpu --batch-size 64", "reference", "vulkan",
                                           "vulkan --batch-size 4096 --slice-size 256"));

}  // namespace
}  // namespace vkmr::test
