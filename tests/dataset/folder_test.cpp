#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include "dataset/file_hashes.hpp"
#include "dataset/folder_records.hpp"
#include "support/oracle.hpp"
#include "support/shell.hpp"

namespace vkmr::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The folder f has the files a/1 and z/2. Beside it is the folder blobs, with x and y.
class FolderRecords : public ::testing::Test, private DatasetObserver {
 protected:
  FolderRecords() {
    for (const char* name : {"f/a/1", "f/z/2", "blobs/x", "blobs/y"}) write(name, name);
  }

  [[nodiscard]] std::string at(const std::string& name) const { return shell_.path(name).string(); }

  void write(const std::string& name, std::string_view content) const {
    fs::create_directories(shell_.path(name).parent_path());
    shell_.write(name, content);
  }

  void link(const std::string& name, const std::string& text) const {
    fs::create_symlink(text, at(name));
  }

  static std::string line(std::string_view content, std::string_view path) {
    return formatted("{}  {}", format_digest(oracle::sha256(std::string(content))), path);
  }

  std::vector<std::string> records(Links links = Links::follow, const std::string& folder = "f") {
    const Dataset dataset{.names = {at(folder)},
                          .spec = {.lists_folders = true, .links = links},
                          .outputs = outputs_};
    std::vector<std::string> all;
    left_out_.clear();
    read_dataset(dataset, options_, *this, [&](BatchSource& source) {
      while (const auto record = source.next_record(default_scheme().hasher()))
        all.emplace_back(text_of(record->bytes));
    });
    return all;
  }

  std::string record_of(const std::string& path, Links links) {
    FolderFile file = hash_as_in_folder(at("f/" + path), {.links = links}, options_, *this);
    file.path = path;
    return folder_record(file);
  }

  void expect_refusal(const std::string& cause, Links links = Links::follow) {
    EXPECT_THAT([&] { records(links); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }

  Shell shell_;
  ReadOptions options_{.most_threads = 3};
  std::vector<std::string> outputs_;
  std::vector<std::string> left_out_;
  /// Runs between the reading of the files and the second look at them.
  std::function<void()> meanwhile_ = [] {};

 private:
  void on_changes(std::string_view, const InputChanges&) override {}
  void on_left_out(std::string_view, std::string_view path, os::EntryKind) override {
    left_out_.emplace_back(path);
  }
  void watch(const std::function<ReadProgress()>&, const std::function<void()>& work) override {
    work();
    meanwhile_();
  }
};

TEST_F(FolderRecords, AreTheLinesOfSha256sumInTheOrderOfTheirPaths) {
  // Sizes lie around those of a block, a piece and a small file. A slash sorts between `.` and `0`.
  std::map<std::string, std::size_t> sizes{{"a.b", 0},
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
    sizes[formatted("a/{}", i)] = i < 5 ? kMiB + 77 * i : i * i * i;
  for (int i = 0; i < 600; ++i)
    sizes[i % 2 == 0 ? formatted("m/{}", i) : formatted("m/{}d/{}d/{}", i % 7, i % 33, i)] = 9;
  const std::map<std::string, std::string> escapes{
      {"new\nline", "new\\nline"}, {"back\\slash", "back\\\\slash"}, {"c\r", "c\\r"}};
  std::vector<std::string> expected;
  for (const auto& [name, size] : sizes) {
    std::string content(size, name.back());
    for (std::size_t i = 0; i < size; i += 61)
      content[i] = static_cast<char>((i + expected.size()) % 251);
    write("g/" + name, content);
    expected.push_back(escapes.contains(name) ? "\\" + line(content, escapes.at(name))
                                              : line(content, name));
  }
  fs::create_directories(at("g/a/empty/too"));
  for (const unsigned threads : {1U, 5U}) {
    options_ = {.most_threads = threads, .cross_checks = threads == 5};
    EXPECT_EQ(records(Links::follow, "g"), expected);
  }
}

TEST_F(FolderRecords, FollowLinksAsIfTheyWereCopies) {
  link("f/a/file", "../../blobs/x");
  link("f/chain", "a/file");
  link("f/a.b", at("blobs"));
  link("f/same", "z");
  link("f/device", "/dev/null");
  EXPECT_THAT(records(),
              ElementsAre(line("blobs/x", "a.b/x"), line("blobs/y", "a.b/y"), line("f/a/1", "a/1"),
                          line("blobs/x", "a/file"), line("blobs/x", "chain"),
                          line("f/z/2", "same/2"), line("f/z/2", "z/2")));
  EXPECT_THAT(left_out_, ElementsAre("device"));
  EXPECT_EQ(record_of("chain", Links::follow), line("blobs/x", "chain"));
  options_.hashes_files = false;
  EXPECT_EQ(records().size(), 7U);
}

TEST_F(FolderRecords, NameALinkThatDanglesOrLoops) {
  for (const auto& [text, cause] : {std::pair("nothing", "leads nowhere"),
                                    {"1/x", "Not a directory"},
                                    {"l", "symbolic links"},
                                    {".", "leads back"},
                                    {"..", "leads back"},
                                    {"../..", "leads back"}}) {
    link("f/a/l", text);
    expect_refusal("f: a/l: ");
    expect_refusal(cause);
    EXPECT_EQ(records(Links::record).size(), 3U);
    fs::remove(at("f/a/l"));
  }
  // The loop closes at a plain folder, outside f.
  write("o/p/file", "");
  link("f/out", "../o/p");
  link("o/p/up", "..");
  expect_refusal("f: out/up: it is a symbolic link that leads back");
}

TEST_F(FolderRecords, CanHoldTheTextOfLinksOrSkipThem) {
  link("f/b", "a");
  link("f/c\n", "no where");
  const std::vector<std::string> recorded = records(Links::record);
  EXPECT_THAT(recorded, ElementsAre(line("f/a/1", "a/1"), "link " + line("a", "b"),
                                    "\\link " + line("no where", "c\\n"), line("f/z/2", "z/2")));
  EXPECT_EQ(record_of("c\n", Links::record), recorded.at(2));
  EXPECT_EQ(path_in_record(recorded.at(1)), "b");
  EXPECT_EQ(path_in_record(recorded.at(2)), "c\n");

  EXPECT_THAT(records(Links::skip), ElementsAre(line("f/a/1", "a/1"), line("f/z/2", "z/2")));
  EXPECT_THAT(left_out_, ElementsAre("b", "c\n"));
  EXPECT_THAT([&] { record_of("b", Links::skip); },
              ThrowsMessage<InputError>(HasSubstr("no record")));
}

TEST_F(FolderRecords, NeedAFile) {
  fs::remove(at("f/a/1"));
  fs::remove(at("f/z/2"));
  expect_refusal("the folder has no files");
  link("f/x", "../blobs/x");
  expect_refusal("the folder has no files", Links::skip);
  EXPECT_EQ(records().size(), 1U);
}

TEST_F(FolderRecords, MustNotIncludeAnOutputOfTheRun) {
  write("elsewhere/1", "");
  link("into", "f/a/new");
  link("f/x", "../blobs/x");
  link("f/far", "../elsewhere");
  for (const bool counts_only : {false, true}) {
    options_.hashes_files = !counts_only;
    for (const char* output :
         {"f/new", "f/a/1", "f/z/../a/new", "into", "blobs/x", "elsewhere/new"}) {
      outputs_ = {at(output)};
      expect_refusal("would no longer have its root");
    }
    outputs_ = {at("blobs/y"), at("blobs/new"), at("new")};
    EXPECT_EQ(records().size(), 4U);
    outputs_ = {at("f/x"), at("elsewhere/new")};
    EXPECT_EQ(records(Links::record).size(), 4U);
  }
}

TEST_F(FolderRecords, AreRefusedAfterAnyChangeDuringTheRun) {
  for (const char* change :
       {"mv f/a/1 f/z/", "rm f/a/1", ": >f/z/new", "mv f/a f/b", "rm -r f/z", "echo >>f/a/1",
        "cp -p f/a/1 old; printf X 1<>f/a/1; touch -r old f/a/1", "mv f/a/1 f/z/; mv f/z/1 f/a/",
        ": >f/z/new; rm f/z/new", "printf X 1<>blobs/x", "ln -sfn ../blobs/y f/x",
        "ln -sfn blobs/y middle", "rm blobs/x"}) {
    SCOPED_TRACE(change);
    ASSERT_EQ(
        shell_
            .run("rm -rf ./*; mkdir -p f/a f/z blobs; echo 1 | tee f/a/1 f/z/2 blobs/x blobs/y; "
                 "touch blobs/*; ln -s blobs/x middle; ln -s ../middle f/x")
            .status,
        0);
    meanwhile_ = [&] { EXPECT_EQ(shell_.run(change).status, 0); };
    EXPECT_THROW(records(), InputError);
  }
}

TEST_F(FolderRecords, NoticeANewFileThatNoTimeShows) {
  link("f/x", "../outside");
  link("outside", "/dev/null");
  meanwhile_ = [&] { fs::rename(at("blobs/x"), at("outside")); };
  expect_refusal("f: it changed while the folder was read");
}

TEST_F(FolderRecords, NoticeAChangeRightAfterTheLastOne) {
  // Without care, both writes would fall into one tick of the file system's times.
  meanwhile_ = [&] { std::fstream(at("f/a/1")) << 'b'; };
  for (int i = 0; i < 20; ++i) {
    std::fstream(at("f/a/1")) << 'a';
    expect_refusal("a/1: it changed while the folder was read");
  }
}

TEST_F(FolderRecords, DoNotMindAChangeBeforeAnEntryIsRead) {
  // So a file system may stamp an entry when it is first looked up, as sysfs and gcsfuse do.
  FolderListing listing(at("f"), Links::follow, OwnOutputs({}));
  write("f/a/1", "new");
  write("f/a/0", "new");
  std::atomic<std::uint64_t> bytes = 0;
  hash_files(listing, {}, bytes);
  listing.check_unchanged(2);
  EXPECT_EQ(listing.file_after(nullptr)->digest, oracle::sha256("new"));
}

}  // namespace
}  // namespace vkmr::test
