#include "dataset/exclusions.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "base/format.hpp"
#include "base/text.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

/// Whether the file, or a folder above it, is excluded.
bool leaves_out(const Exclusions& excluded, const std::string& path) {
  for (std::size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    if (excluded.has(path.substr(0, end), /*is_folder=*/true)) return true;
  }
  return excluded.has(path, /*is_folder=*/false);
}

TEST(Exclusions, AgreeWithGit) {
  const Shell shell;
  if (shell.run("git init -q --bare repository").status != 0)
    GTEST_SKIP() << "git is not installed";
  std::vector<std::string> paths;
  for (const char* folder : {"", "a/", "a/b/", "a/b/a/", "b/", "x1/a/"}) {
    for (const char* name : {"ab", ".b", "a.c", "1", "*", "b ", "[a]"})
      paths.push_back(std::string(folder) + name);
    std::filesystem::create_directories(shell.path("f") / folder);
  }
  for (const std::string& path : paths) shell.write("f/" + path, "");
  std::sort(paths.begin(), paths.end());

  std::mt19937 random(1);
  const auto pick = [&](std::vector<std::string_view> choices) {
    return choices[random() % choices.size()];
  };
  for (int round = 0; round < 120; ++round) {
    std::vector<std::string> patterns(1 + random() % 3);
    for (std::string& pattern : patterns) {
      pattern.append(pick({"", "", "!"})).append(pick({"", "", "/"}));
      for (auto names = 1 + random() % 4 / 2; names > 0; --names) {
        pattern += pick({"a",     "b",     "*",     "**",    "?",   "*b",    "a*",           "*.c",
                         "[a-b]", "[!a]*", "\\*",   "b\\ ",  "ab ", "\\[a]", "*[[:digit:]]", "[]a]",
                         "?*?",   "[^/]*", "[a/]b", "a\\/ab"});
        pattern += names > 1 ? "/" : pick({"", "", "/"});
      }
    }
    shell.write("patterns", joined(patterns, "\n"));
    std::string kept;
    for (const std::string& path : paths) {
      if (!leaves_out(Exclusions(patterns), path)) kept.append(path) += '\n';
    }
    EXPECT_EQ(
        kept,
        shell.run("cd f; git --git-dir=../repository --work-tree=. ls-files -o -X ../patterns").out)
        << joined(patterns, " | ");
  }
}

TEST(Exclusions, TakeLittleTimeForManyStars) {
  std::string stars;
  for (int i = 0; i < 200; ++i) stars += "*a";
  EXPECT_FALSE(Exclusions(std::vector{stars + "b"}).has(std::string(250, 'a'), false));
}

}  // namespace
}  // namespace vkmr::test
