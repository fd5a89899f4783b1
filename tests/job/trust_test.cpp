#include "job/trust.hpp"
#include "job/operations_fixture.hpp"

namespace vkmr::test {
namespace {

using Trust = Operations;

TEST_F(Trust, IsReadFromAHashALineOrAFileWithOne) {
  const std::string root = root_of(kAbc);
  const std::string tag = "VKMR-1 scheme=rfc6962 records=3 header=1 (a b) = " + root;
  for (const std::string& text :
       {root, "0x" + root, root + "  name", root + " *name", tag, write("bare", root + "\n"),
        write("saved  twice", "\xef\xbb\xbf# signed\r\n\r\n" + tag + "\r\n")}) {
    const TrustedRoot trusted = TrustedRoot::read(text);
    EXPECT_EQ(format_digest(trusted.root), root) << text;
    EXPECT_EQ(trusted.tag.has_value(), text == tag || text.ends_with("twice")) << text;
  }
  const std::vector<std::pair<std::string, std::string>> refused{
      {write("two", tag + "\n" + tag + "\n"), "more than one line"},
      {tag + "\n" + tag, "more than one line"},
      {root + "  a\n" + root + "  b", "more than one line"},
      {write("cr", tag + "\r" + tag), "more than one line"},
      {write("none", "# nothing\n"), "it has no root"},
      {path("abc"), "line 1"},
      {"abcd", "there is no such file, and it is not a root or a tagged line"},
      {"VKMR-9" + tag.substr(6), "use a newer vkmr"}};
  for (const auto& [text, cause] : refused) {
    const std::string& given_text = text;
    EXPECT_THAT(attempt([&] { TrustedRoot::read(given_text); }), HasSubstr(cause));
  }
}

TEST_F(Trust, ATaggedLineBringsItsSchemeSizeAndOptions) {
  write("mirror", "id\n61\n62\n63\n");
  DataRequest request = data("mirror");
  request.expected = tagged(kAbc, "scheme=rfc6962 input=hex header=1", SchemeId::rfc6962);
  EXPECT_EQ(find_root(request), root_of(kAbc, SchemeId::rfc6962));
  request.inputs.spec = given("scheme=bitcoin");
  EXPECT_EQ(find_root(request), "2 the tagged line: its scheme is rfc6962, not bitcoin");

  write("longer", "a\nb\nc\nc\n");
  request = data("longer");
  request.expected = tagged(kAbc, "", SchemeId::bitcoin);
  EXPECT_THAT(find_root(request),
              ::testing::AllOf(StartsWith("1 "), HasSubstr("it has 4 records, not 3")));
}

TEST_F(Trust, ATaggedLineOfPartsJoinsTheInputs) {
  DataRequest request{.inputs = {.names = {write("1", "a"), write("2", "b\nc\n")}}};
  request.expected =
      TrustedRoot::read("VKMR-1 scheme=bitcoin records=3 concat (x) (y) = " + root_of(kAbc));
  EXPECT_EQ(find_root(request), root_of(kAbc));
}

TEST_F(Trust, ABareRootPassesNoRepeatedTailUnlessTheSchemeIsNamed) {
  // Every list of up to eight letters a and b, against the definition: a shorter one has its root.
  for (unsigned bits = 2; bits < 512; ++bits) {
    Records records;
    for (unsigned rest = bits; rest > 1; rest /= 2) records.emplace_back(rest % 2 == 0 ? "a" : "b");
    bool has_shorter = false;
    for (Records shorter = records; shorter.size() > 1;) {
      shorter.pop_back();
      has_shorter = has_shorter || root_of(shorter) == root_of(records);
    }
    write("list", lines_of(records));
    DataRequest request = data("list");
    ASSERT_EQ(find_root(request).starts_with("2 "), has_shorter) << bits;
    request.expected = TrustedRoot::read(root_of(records));
    ASSERT_EQ(find_root(request, RootForm::report).starts_with("1 "), has_shorter) << bits;
    request.inputs.spec = given("scheme=bitcoin");
    ASSERT_EQ(find_root(request), root_of(records)) << bits;
  }
}

}  // namespace
}  // namespace vkmr::test
