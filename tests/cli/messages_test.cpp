

#include <utility>

#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

using Messages = Commands;

TEST_F(Messages, NameTheFlagThatWouldHelp) {
  fails(R"(printf '\377\376\0\0' | vkmr)", 2,
        "standard input: this is UTF-32 text; pipe it through `iconv -f UTF-32 -t UTF-8`, or use "
        "--exact");
  fails("vkmr --chunk-size 1 -z abc", 2, "--chunk-size cannot go with -z");
  fails("vkmr --input tx --scheme rfc6962 abc", 2, "so they need --scheme bitcoin");

  const std::string inclusion = "vkmr prove --index 0 abc | vkmr verify --root $ROOT ";
  const std::string growth =
      "vkmr prove --scheme rfc6962 --consistency 3 abc | vkmr verify --scheme rfc6962 --root "
      "$LOG_ROOT ";
  fails(inclusion + "--old-root $ROOT", 2, "an old root was given, but");
  fails(growth, 2,
        "standard input: line 1: a consistency proof needs an old root; give --old-root");
  fails(growth + "--old-root $LOG_ROOT --record a", 2, "a record was given, but");
  fails(growth + "--old-root $LOG_ROOT --leaf $ROOT", 2, "a leaf was given, but");
  fails("vkmr prove --index 0 --format electrum abc | vkmr verify --root $ROOT", 2,
        "give --record or --leaf");
}

TEST_F(Messages, PointToHelpAndToFolders) {
  fails("vkmr help", 2, "run `vkmr --help`");
  EXPECT_EQ(ok("cp abc help; vkmr help"), hex_root(SchemeId::bitcoin, kAbc) + "  help\n");
  fails("vkmr .", 2, ".: cannot read: Is a directory; `vkmr sum` or -r gives");
}

TEST_F(Messages, SayWhatWasDropped) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"('\357\273\277a\r\n\r\n' | vkmr)",
       "dropped a UTF-8 byte order mark, the CR of 2 CRLF line ends, 1 blank line"},
      {R"('\377\376\n\0a\0' | vkmr)", "converted UTF-16 to UTF-8; dropped 1 blank line"},
  };
  for (const auto& [command, words] : cases)
    EXPECT_THAT(run("printf " + command).err, ::testing::HasSubstr(words));
}

}  // namespace
}  // namespace vkmr::test
