// Runs the examples of the manual as they are written, and follows its links. The pages on Bitcoin
// blocks and on logs are run by block_test.cpp and audit_test.cpp, which have a block and a server.

#include <cctype>
#include <filesystem>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Manual : public Commands {
 protected:
  [[nodiscard]] bool has_gnu_tools() const {
    return run("sha256sum --version && find . -printf ''").status == 0;
  }

  const std::string abc_root_ = hex_root(SchemeId::bitcoin, kAbc) + "\n";
};

TEST_F(Manual, TheReadmeWorks) {
  EXPECT_EQ(ok(recipes_in("../README.md", "each line of the input is one record")),
            "photos: OK\n" + abc_root_ + "data.txt: OK\nOK: 1 proof\n");
}

TEST_F(Manual, FilesAndFoldersWork) {
  const std::string out = ok(recipes_in("files.md"));
  EXPECT_THAT(out, StartsWith(ok("strm 'data/sub/big: OK' 'data: OK'; sed 's/.* = //; 1p' SUMS") +
                              "OK: 1 proof\n"));
}

TEST_F(Manual, RepairingWorks) {
  const std::string out = ok(with_server("site", recipes_in("repair.md")));
  EXPECT_THAT(out, EndsWith(ok("sed 's/.* = //; s/$/  mirror/' ROOTS")));
  EXPECT_THAT(read_file(source_folder() / "docs/repair.md"),
              HasSubstr(formatted("```text\n{}```", out.substr(0, out.find("incomplete\n") + 11))));
  ok("diff -r site/model mirror");
}

TEST_F(Manual, ComputingARootWorks) {
  if (!has_gnu_tools()) GTEST_SKIP() << "the recipes are for GNU's tools";
  const std::string out = ok(recipes_in("roots.md"));
  const std::string folder_root = ok("sed 's/.* = //' data.root");
  EXPECT_THAT(out, AllOf(StartsWith(abc_root_ + hex_root(SchemeId::rfc6962, {"1,20", "2,35"})),
                         EndsWith(folder_root + "OK: 1 proof\n" + abc_root_)));
}

TEST_F(Manual, PublishingWorks) {
  EXPECT_THAT(ok(recipes_in("publishing.md")),
              AllOf(StartsWith("accounts.csv: OK\n"), HasSubstr("  mirror.csv\nOK: 1 proof\n"),
                    HasSubstr("\n500c500\n> 500,9999\n1 difference: 1 record changed, 0 deleted, "
                              "0 inserted\nOK: 1 proof\n")));
}

TEST_F(Manual, ProofsWork) {
  if (!has_gnu_tools()) GTEST_SKIP() << "the recipes are for GNU's tools";
  EXPECT_THAT(ok(recipes_in("proofs.md")), StartsWith("OK: 1 proof\nOK: 1 proof\nOK: 1 proof\n"));
}

TEST_F(Manual, StatesAndSeveralMachinesWork) {
  if (run("command -v parallel").status != 0) GTEST_SKIP() << "GNU parallel is not installed";
  // This stands in for ssh, and runs every job here.
  shell_.write("ssh", "#!/bin/sh\nshift\nexec sh -c \"$*\"\n");
  ok("chmod +x ssh; mkdir data; seq 1000 | split -l 377 - data/; touch data/ab-empty; "
     "printf 'host\\t%s\\n' data/* > shards.tsv");
  const std::string local_jobs = "export PARALLEL_HOME=$PWD PATH=$PWD:$PATH; ";
  EXPECT_THAT(ok(local_jobs + recipes_in("states.md")),
              AllOf(HasSubstr(abc_root_ + abc_root_),
                    HasSubstr(counting_root(SchemeId::bitcoin, 1500) + "  events.log\n"),
                    EndsWith(abc_root_ + counting_root(SchemeId::bitcoin, 1000) + "\n")));
  fails("rm data/ac; " + local_jobs + recipes_in("states.md", "## Several machines"), 2, "data/ac");
}

TEST_F(Manual, TheAirdropWorks) {
  EXPECT_THAT(read_file(source_folder() / "docs/ethereum.md"),
              HasSubstr(formatted("```text\n{}```", ok(recipes_in("ethereum.md")))));
  ok("vkmr verify --root UNISWAP result.json");
}

TEST_F(Manual, ShowsAStateAsItIsSaved) {
  ok("vkmr --save-state state abc");
  EXPECT_THAT(read_file(source_folder() / "docs/formats.md"), HasSubstr(shell_.read("state")));
}

std::vector<std::string> lines_outside_code(const std::filesystem::path& page) {
  std::vector<std::string> lines;
  bool is_in_code = false;
  for (const std::string& line : split(read_file(page), "\n")) {
    if (line.starts_with("```")) is_in_code = !is_in_code;
    if (!is_in_code) lines.push_back(line);
  }
  return lines;
}

/// The anchors that GitHub gives to the page's headings.
std::vector<std::string> anchors_of_page(const std::filesystem::path& page) {
  std::vector<std::string> anchors;
  for (const std::string& line : lines_outside_code(page)) {
    if (!line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back();
    for (const char letter : line.substr(line.find(' ') + 1)) {
      const auto byte = static_cast<unsigned char>(letter);
      if (letter == ' ' || letter == '-') anchor += '-';
      if (letter == '_' || std::isalnum(byte) != 0) anchor += static_cast<char>(std::tolower(byte));
    }
  }
  return anchors;
}

std::vector<std::string> relative_links_of_page(const std::filesystem::path& page) {
  std::vector<std::string> links;
  for (const std::string& line : lines_outside_code(page)) {
    for (std::size_t at = 0; (at = line.find("](", at)) != std::string::npos;) {
      at += 2;
      const std::string link = line.substr(at, line.find(')', at) - at);
      if (!link.starts_with("https://")) links.push_back(link);
    }
  }
  return links;
}

std::vector<std::filesystem::path> pages_in_docs() {
  std::vector<std::filesystem::path> pages;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

TEST(ManualLinks, LeadToFilesAndHeadingsThatExist) {
  std::vector<std::filesystem::path> pages = pages_in_docs();
  pages.push_back(source_folder() / "README.md");
  pages.push_back(source_folder() / "CHANGELOG.md");
  for (const std::filesystem::path& page : pages) {
    for (const std::string& link : relative_links_of_page(page)) {
      SCOPED_TRACE(formatted("{} links to {}", page.filename().string(), link));
      const std::size_t hash = link.find('#');
      const auto target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      ASSERT_TRUE(std::filesystem::exists(target));
      if (hash == std::string::npos) continue;
      EXPECT_THAT(anchors_of_page(target), ::testing::Contains(link.substr(hash + 1)));
    }
  }
}

TEST(ManualLinks, LeadFromTheReadmeToEveryPage) {
  const std::vector<std::string> links = relative_links_of_page(source_folder() / "README.md");
  for (const std::filesystem::path& page : pages_in_docs())
    EXPECT_THAT(links, ::testing::Contains("docs/" + page.filename().string()));
}

}  // namespace
}  // namespace vkmr::test
