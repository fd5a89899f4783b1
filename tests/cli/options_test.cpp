#include <algorithm>

#include "cli/commands_fixture.hpp"
#include "cli/operations.hpp"

namespace vkmr::test {
namespace {

using OptionTables = Commands;

TEST_F(OptionTables, OperationsNameOnlyOptionsThatExist) {
  for (const cli::Operation& operation : cli::all_operations()) {
    const auto command =
        std::find_if(cli::all_commands().begin(), cli::all_commands().end(),
                     [&](const cli::Command& one) { return one.name == operation.command; });
    std::vector<std::string_view> known{""};
    for (const cli::Option* option : command->options()) known.push_back(option->name());
    const std::string named = formatted("{} {} {}", operation.takes, joined(operation.needs, " "),
                                        joined(operation.alternatives, " "));
    for (const std::string& flag : split(named, " "))
      EXPECT_THAT(known, ::testing::Contains(flag)) << command->name;
  }
}

TEST_F(OptionTables, AnOptionThatTheOperationDoesNotTakeIsAnError) {
  ok("vkmr --save-tree t abc");
  for (const auto& [command, message] : std::vector<std::pair<std::string, std::string>>{
           {"--diff t t --cross-check --device nonsense", "both sides are trees"},
           {"--diff t abc --tag", "--diff cannot go with --tag"},
           {"-c abc --save-state s", "--check cannot go with --save-state"},
           {"abc --ignore-missing", "--ignore-missing needs --check"},
           {"prove --tree t --all --device cpu", "--tree cannot go with --device"},
           {"prove abc --all --size 2", "--size needs --tree"},
           {"prove abc --all --index 1", "--index cannot go with --all"},
           {"verify --root $ROOT --device cpu abc", "--device needs --log"},
           {"verify --log . --root $ROOT", "--log cannot go with --root"},
           {"abc --links skip", "--links needs -r"},
           {"count abc --tag", "--tag"}}) {
    fails("vkmr " + command, 2, message);
  }
}

TEST_F(OptionTables, TheHelpFitsAScreenAndItsExamplesRun) {
  EXPECT_EQ(ok("vkmr --help | awk 'END { print NR <= 32 }'"), "1\n");
  ok("strm 42,420 >export.csv; mkdir models; cp abc models; cp abc disk.img; vkmr --help | "
     "sed -n '/^Examples/,/^$/s/^  \\(vkmr .*[^ ]\\)   *[A-Z].*/\\1/p' >examples; bash -e "
     "examples");
  EXPECT_EQ(ok("wc -l <examples"), "5\n");
  const std::string all = ok("vkmr --help-all");
  for (const cli::Option& option : cli::all_options())
    EXPECT_THAT(all, ::testing::HasSubstr(std::string(option.help))) << option.flags;
}

TEST_F(OptionTables, ACopyIsCheckedAgainstAFileWithATaggedLine) {
  ok("vkmr --tag --scheme rfc6962 --header 1 abc >ROOTS; cp abc mirror; vkmr --expect ROOTS "
     "mirror; "
     "vkmr prove --expect ROOTS --record c mirror | vkmr verify --root ROOTS --record c");
  fails("echo d | cat abc - | vkmr --expect \"$(cat ROOTS)\"", 1, "the root is");
}

}  // namespace
}  // namespace vkmr::test
