#include "store/spool.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "os/process.hpp"

namespace vkmr::test {
namespace {

/// Sets TMPDIR while it lives.
class TemporaryFolderSetting {
 public:
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs
  explicit TemporaryFolderSetting(const char* folder) { ::setenv("TMPDIR", folder, 1); }
  ~TemporaryFolderSetting() { old_ ? ::setenv("TMPDIR", old_->c_str(), 1) : ::unsetenv("TMPDIR"); }
  // NOLINTEND(concurrency-mt-unsafe)

 private:
  std::optional<std::string> old_ = os::environment("TMPDIR");
};

TEST(Spool, GivesBackWhatWasWrittenAndZerosElsewhere) {
  constexpr std::size_t kPage = Spool<std::uint32_t>::kItemsPerPage;
  for (const std::size_t pages_in_memory : {0U, 3U, 100U}) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    Spool<std::uint32_t> spool(pages_in_memory * Spool<std::uint32_t>::kPageSize);
    std::vector<std::uint32_t> model(12 * kPage);
    for (std::uint32_t turn = 0; turn < 100; ++turn) {
      const std::size_t at = random() % (10 * kPage);
      const std::span<std::uint32_t> part(&model[at], random() % (2 * kPage));
      if (turn % 5 == 4) {
        std::iota(part.begin(), part.end(), turn << 16);
        spool.write(at, part);
      } else {
        std::vector<std::uint32_t> found(part.size(), 1);
        spool.read(at, found);
        ASSERT_TRUE(std::equal(found.begin(), found.end(), part.begin())) << turn;
      }
    }
  }
}

TEST(Spool, BlamesTheTemporaryFolderAndNotTheInput) {
  const TemporaryFolderSetting setting("/dev/null/folder");
  Spool<char> spool(Spool<char>::kPageSize);
  const std::string page(Spool<char>::kPageSize, 'a');
  spool.write(0, page);
  EXPECT_THAT([&] { at_place("input", [&] { spool.write(page.size(), page); }); },
              ::testing::ThrowsMessage<InputError>(
                  "the temporary folder /dev/null/folder: cannot create a file: Not a directory"));
}

TEST(Spool, KeepsTextsOfAnyLength) {
  const std::vector<std::string> texts{"", "a", std::string(3 * Spool<char>::kPageSize, 'b'), "",
                                       "c"};
  TextSpool spool(0);
  for (const std::string& text : texts) spool.push_back(text);
  ASSERT_EQ(spool.size(), texts.size());
  for (std::size_t i = texts.size(); i-- > 0;) {
    std::string found = ">";
    spool.append_to(found, i);
    EXPECT_EQ(found, ">" + texts[i]);
  }
}

TEST(Spool, FindsAndErasesSortedEntriesAcrossPages) {
  constexpr std::uint64_t kPage = Spool<std::uint64_t>::kItemsPerPage;
  SortedSpool spool(0);
  EXPECT_EQ(spool.find(5), 0);
  for (std::uint64_t i = 0; i < 3 * kPage; ++i) spool.push_back(10 + 2 * i);
  for (const std::uint64_t i : {std::uint64_t{0}, kPage - 1, kPage, kPage + 1, 3 * kPage}) {
    EXPECT_EQ(spool.find(10 + 2 * i), i);
    EXPECT_EQ(spool.find(9 + 2 * i), i);
  }
  spool.erase_from(10 + 2 * kPage);
  spool.push_back(1'000'000);
  EXPECT_EQ(spool.size(), kPage + 1);
  EXPECT_EQ(spool.at(spool.find(999'999)), 1'000'000);
}

}  // namespace
}  // namespace vkmr::test
