#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "cli/commands_fixture.hpp"
#include "dataset/file_hashes.hpp"

namespace vkmr::test {
namespace {

using ::testing::HasSubstr;

class Folder : public Commands {
 protected:
  /// Sizes lie around those of a block, a piece and a small file. A slash sorts between `.` and
  /// `0`.
  Folder() {
    std::filesystem::create_directories(shell_.path("f/a/empty"));
    std::vector<std::pair<std::string, std::size_t>> files{{"a.b", 0},
                                                           {"a/b", 55},
                                                           {"a0", 56},
                                                           {"B", 64},
                                                           {"-x y", 65536},
                                                           {"new\nline", 65537},
                                                           {"back\\slash", 131072},
                                                           {"c\r", 200},
                                                           {"\xc3\xa9", 1},
                                                           {".hidden", 3 * kMiB + 1}};
    for (std::size_t i = 0; i < 40; ++i)
      files.emplace_back(formatted("a/{}", i), i < 9 ? kMiB + 77 * i : i * i * i);
    std::sort(files.begin(), files.end());
    for (const auto& [name, size] : files) {
      std::string content(size, name.back());
      for (std::size_t at = 0; at < size; at += 61) content[at] = static_cast<char>(at / 61 % 251);
      shell_.write("f/" + name, content);
      const std::map<std::string, std::string> escapes{
          {"new\nline", "new\\nline"}, {"back\\slash", "back\\\\slash"}, {"c\r", "c\\r"}};
      const bool is_escaped = escapes.contains(name);
      records_.push_back(formatted("{}{}  {}", is_escaped ? "\\" : "",
                                   format_digest(oracle::sha256(content)),
                                   is_escaped ? escapes.at(name) : name));
    }
  }

  std::vector<std::string> records_;
};

TEST_F(Folder, HasTheLinesOfSha256sumAsItsRecords) {
  for (const SchemeId scheme : kSha256Schemes) {
    const std::string line = hex_root(scheme, records_) + "  f\n";
    for (const char* options :
         {"", "--threads 1", "--threads 5", "--device vulkan", "--cross-check"}) {
      EXPECT_EQ(ok(formatted("vkmr -r f --scheme {} {}", scheme_name(scheme), options)), line)
          << options;
    }
  }
  const std::string root = hex_root(SchemeId::bitcoin, records_);
  EXPECT_EQ(ok("ln -s f link; (ulimit -n 12; vkmr -r ./f/ link) | cut -c -64 | uniq"), root + "\n");
  EXPECT_EQ(ok("vkmr count -r f"), formatted("{}  f\n", records_.size()));
  EXPECT_EQ(ok("vkmr -r f --save-state s >/dev/null; vkmr merge s"), root + "\n");
}

TEST_F(Folder, LeavesOutLinksAndSpecialFilesWithAWarning) {
  const Outcome outcome = run("ln -s .. f/a/up; ln -s B f/to; mkfifo f/pipe; vkmr -qr f");
  EXPECT_EQ(outcome.out, hex_root(SchemeId::bitcoin, records_) + "  f\n");
  EXPECT_EQ(outcome.err,
            "vkmr: f: warning: left out the symbolic link a/up\n"
            "vkmr: f: warning: left out the special file pipe\n"
            "vkmr: f: warning: left out the symbolic link to\n");
  EXPECT_THAT(run("vkmr -r f >f/ROOT").err, HasSubstr("its file ROOT takes this run's output"));
  fails("vkmr prove -r f --path to", 2, "not a regular file");
}

TEST_F(Folder, ProvesOneFile) {
  const std::string verify = formatted("vkmr verify --root {} --record-file record",
                                       hex_root(SchemeId::bitcoin, records_));
  shell_.write("record", records_.back());
  EXPECT_EQ(ok("vkmr prove -r f/ --path ./\xc3\xa9 | " + verify), "OK: 1 proof\n");
  fails(R"(vkmr prove -r f --path $'new\nline' | )" + verify, 1, "wrong leaf");
  fails("vkmr prove -r f --path f/B", 2, "a path starts inside the folder");
  fails("vkmr prove -r f --path ../abc", 2, "not among");
  fails("vkmr prove abc --path B", 2, "--path needs -r");
}

TEST_F(Folder, RefusesWhatItCannotReadWhole) {
  fails("vkmr -r abc", 2, "abc: cannot open: Not a directory");
  fails("vkmr -r ''", 2, "cannot open");
  fails("vkmr -r", 2, "needs a FOLDER");
  fails("vkmr -r f/a/empty", 2, "no records");
  fails("vkmr -r f --header 1", 2, "-r cannot go with --header");
  // Not even root can open a path that is too long.
  fails(
      "n=$(printf %0200d 0); (cd f; for i in {1..25}; do mkdir $n; cd $n; done); vkmr -r f; s=$?; "
      "rm -r f/$n; exit $s",
      2, "File name too long");
}

TEST_F(Folder, AChangeAfterTheStartIsAnError) {
  for (const auto& [change, cause] :
       {std::pair("echo >>f/a/3", "a/3: it changed"), std::pair("rm f/a/3", "a/: it changed")}) {
    FolderListing listing(shell_.path("f").string());
    ok(formatted("sleep 0.05; {}", change));
    std::atomic<std::uint64_t> bytes = 0;
    EXPECT_THAT([&] { hash_files(listing, {}, bytes); },
                ::testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST_F(Folder, ManyFoldersAndOneLargeOneKeepTheirOrder) {
  std::vector<std::string> paths;
  for (int i = 0; i < 2000; ++i) {
    const std::string folder = i % 2 == 0 ? "" : formatted("{}/{}/", i % 7, i % 99);
    std::filesystem::create_directories(shell_.path("g/" + folder + "empty/too"));
    paths.push_back(formatted("{}{}.txt", folder, i));
    shell_.write("g/" + paths.back(), paths.back());
  }
  std::sort(paths.begin(), paths.end());
  for (std::string& path : paths)
    path = formatted("{}  {}", format_digest(oracle::sha256(path)), path);
  EXPECT_EQ(ok("vkmr -r g --threads 6"), hex_root(SchemeId::bitcoin, paths) + "  g\n");
}

TEST_F(Folder, AllItsSavedRecordsAreChecked) {
  const std::string follow = "vkmr -r f --resume s --skip-saved";
  ok("vkmr -r f --save-state s; echo >f/\xc3\xbf");
  EXPECT_EQ(ok(follow), ok("vkmr -r f"));
  fails("echo >>f/B; " + follow, 1, "not the same here");
}

}  // namespace
}  // namespace vkmr::test
