#include "cli/commands_fixture.hpp"

namespace vkmr::test {
namespace {

using ::testing::HasSubstr;

class Check : public Commands {
 protected:
  Check() { shell_.write("de", "d\ne\n"); }

  void gives(const std::string& command, int status, const std::string& out) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, status) << command << "\n" << outcome.err;
    EXPECT_EQ(outcome.out, out) << command;
  }
};

TEST_F(Check, ReadsBackWhatWasPrinted) {
  ok(R"(cp abc $'a\nb'; cp abc 'c\d'; cp abc ' e) = f '; vkmr abc de a?b 'c\d' ' e) = f ' >list; vkmr --tag abc de a?b 'c\d' ' e) = f ' >tags)");
  for (const char* command : {"vkmr -c list", "vkmr --check <tags", "vkmr --check=tags",
                              "vkmr -c list --device vulkan"}) {
    gives(command, 0, "abc: OK\nde: OK\n\\a\\nb: OK\nc\\d: OK\n e) = f : OK\n");
  }
  gives(R"({ printf '\357\273\277# note\r\n\r\n'; sed 's/$/\r/' list tags; } | vkmr -cq)", 0, "");
  gives(R"(echo "${ROOT^^} *abc" | iconv -t UTF-16 | vkmr -c)", 0, "abc: OK\n");
  gives("vkmr --tag <abc >piped; vkmr -c piped <abc", 0, "-: OK\n");
  gives("vkmr -cq --stats list 2>&1 | grep records", 0,
        "records   3\nrecords   2\nrecords   3\nrecords   3\nrecords   3\n");
  gives("mkdir f; cp abc f; vkmr --recursive=f | vkmr -c", 0, "f: OK\n");
}

TEST_F(Check, TellsMismatchesFromTrouble) {
  ok("vkmr abc de >list; echo x >>abc");
  gives("vkmr -c list", 1, "abc: FAILED\nde: OK\n");
  gives("vkmr -cq list", 1, "abc: FAILED\n");
  gives("vkmr -c --status list 2>&1", 1, "");
  EXPECT_THAT(run("vkmr -c list").err, HasSubstr("1 root did NOT match"));
  gives(": >abc; vkmr -cq list", 1, "abc: FAILED\n");
  gives("rm abc; vkmr -c list", 2, "abc: FAILED open or read\nde: OK\n");
  gives("vkmr -c --ignore-missing list", 0, "de: OK\n");
  gives("{ echo damaged; tail -n 1 list; } | vkmr -c", 2, "de: OK\n");
  fails("rm de; vkmr -c --ignore-missing list", 2, "no file was checked");
  fails("vkmr -c missing", 2, "missing: cannot open");
  fails("vkmr -c </dev/null", 2, "no line");
  fails("echo \"$ROOT  -\" | vkmr -c", 2, "holds the list");
  fails("vkmr --status list", 2, "needs --check");
}

TEST_F(Check, ObeysEveryOptionInATag) {
  ok(R"(strm 61 62 >hex; printf 'a\0b' >nul; printf 'a\n\nb\n' >gap; gzip -k abc; mkdir f; cp de f; cp de 'x) (y'; printf '%064d\n' 1 2 >ids)");
  for (const std::string options :
       {"--scheme rfc6962 abc", "--input hex hex", "--input txid ids", "--header 1 abc",
        "--chunk-size 2K abc", "--exact gap", "-z nul", "-d abc.gz", "-r f",
        "--concat 'x) (y' abc 'x) (y'"}) {
    EXPECT_THAT(ok("vkmr --tag " + options + " >tag; vkmr -c --header 2 tag"),
                ::testing::EndsWith(": OK\n"))
        << options;
    EXPECT_EQ(ok("tail -c 65 tag | head -c 64"), ok("vkmr " + options).substr(0, 64));
    EXPECT_EQ(ok("vkmr --tag --device reference --threads 1 " + options), shell_.read("tag"));
  }
  gives("vkmr --header 1 abc | vkmr -c", 1, "abc: FAILED\n");
  gives("vkmr --header 1 abc | vkmr -c --header 1", 0, "abc: OK\n");
}

TEST_F(Check, ATagAlsoHoldsTheNumberOfRecords) {
  gives("vkmr --tag abc >tag; echo c >>abc; vkmr -c tag", 1, "abc: FAILED\n");
}

// People have signed such lines, so these must pass for ever.
TEST_F(Check, TagsOfVersion1) {
  const std::string lines = formatted(
      "VKMR-1 scheme=bitcoin records=3 (abc) = {}\n"
      "VKMR-1 scheme=rfc6962 records=2 input=hex header=1 exact nul decompress (hex) = {}\n"
      "\\VKMR-1 scheme=bitcoin records=2 chunk-size=5 concat (abc) (x)\\ (y) = {}\n"
      "VKMR-1 scheme=bitcoin records=1 recursive links=follow (f) = {}\n",
      hex_root(SchemeId::bitcoin, kAbc), hex_root(SchemeId::rfc6962, {"a", ""}),
      hex_root(SchemeId::bitcoin, {"a\nb\nc", "\nd\ne\n"}),
      hex_root(SchemeId::bitcoin, {format_digest(oracle::sha256("d\ne\n")) + "  de"}));
  shell_.write("tags", lines);
  ok(R"(printf 'h\00061\0\0' | gzip >hex; cp de 'x) (y'; mkdir f; cp de f; vkmr -c tags)");
  EXPECT_EQ(
      ok("vkmr --tag abc; vkmr --tag -dz --exact --header 1 --input hex --scheme rfc6962 hex; "
         "vkmr --tag --concat --chunk-size 5 abc x*; vkmr --tag -r f"),
      lines);
}

TEST_F(Check, RefusesATagThatItCannotFullyObey) {
  for (const auto& [edit, cause] : std::vector<std::pair<std::string, std::string>>{
           {"s/VKMR-1/VKMR-2/", "use a newer vkmr"},
           {"s/=3/=3 sorted/", "'sorted', which this vkmr does not know"},
           {"s/=3/=3 scheme=rfc6962/", "repeats one"},
           {"s/scheme=bitcoin //", "lacks a word"},
           {"s/=3/=3 chunk-size=0/", "bad option 'chunk-size=0'"},
           {"s/=3/=3 header=1 chunk-size=1/", "cannot go with --header"},
           {"s/.$//", "hex digits"}}) {
    fails("vkmr --tag abc | sed '" + edit + "' | vkmr -c", 2, cause);
  }
  fails("vkmr --save-state s abc >/dev/null; vkmr --tag --resume s de", 2,
        "must name all the data");
}

}  // namespace
}  // namespace vkmr::test
