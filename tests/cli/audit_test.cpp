#include <cstdio>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/logs_fixture.hpp"
#include "log/log_files.hpp"

namespace vkmr::test {
namespace {

using Audits = Logs;

TEST_F(Audits, ReadEveryKindOfLogAtEverySize) {
  for (const char* kind : {"", "--gzip", "--kind ct", "--kind ct --gzip", "--kind go"}) {
    for (const int size : {0, 256, 1300}) {
      ok("rm -rf log");
      const std::string report = make_log(size, kind);
      EXPECT_EQ(ok(audit_), report) << kind;
      if (size < 1000 || *kind != '\0') continue;
      for (const char* device : {"reference", "vulkan", "cpu --threads 5"})
        EXPECT_EQ(ok(formatted("{} --device {}", audit_, device)), report);
    }
  }
  EXPECT_THAT(run("vkmr verify --log log").err, ::testing::HasSubstr("were not checked"));
  EXPECT_EQ(ok(audit_ + " --json | jq -c '[.size, .signed]'"), "[1300,true]\n");
}

TEST_F(Audits, NameAWrongEntryOrTileOnEveryLevel) {
  const std::string report = make_log(256300, "--entry-size 6");
  EXPECT_EQ(ok(audit_), report);
  struct Case {
    const char* file;
    int offset;
    const char* cause;
  };
  for (const auto& [file, offset, cause] :
       {Case{"entries/003", 18, "wrong entry: that at index 770"},
        {"entries/x001/001.p/44", -1, "wrong entry: that at index 256299"},
        {"0/x001/000", 64,
         "wrong tile: its hash at index 256002 is not that of the entry in tile/entries/x001/000"},
        {"0/x001/001.p/44", 0, "wrong tile: its hash at index 256256"},
        {"1/001", 32, "wrong tile: its hash at index 257 is not that of tile/0/257"},
        {"1/003.p/233", 0, "wrong tile: its hash at index 768"},
        {"2/000.p/3", -1, "wrong tile: its hash at index 2 is not that of tile/1/002"}}) {
    const std::string path = formatted("log/tile/{}", file);
    const std::string message = formatted("{}: {}", path, cause);
    with_bit_changed(path, offset, [&] { fails(audit_, 1, message); });
  }
  // An entry and its leaf that agree with each other.
  ok("mv log good");
  make_log(600, "--entry-size 6 --fork 300");
  fails(
      "cp log/tile/0/001 good/tile/0; cp log/tile/entries/001 good/tile/entries; vkmr verify --log "
      "good",
      1, "good/tile/0/001: wrong tile: the hashes for indexes 256 to 511 do not lead to");
}

TEST_F(Audits, NameWhatCannotBeRead) {
  make_log(3000, "--gzip");
  ok("cp -r log good");
  for (const auto& [damage, cause] : std::vector<std::pair<std::string, std::string>>{
           {"rm entries/002", "entries/002: it is missing"},
           {"rm 0/011.p/184", "0/011.p/184: it is missing"},
           {"truncate -s 99 0/001", "0/001: it has 99 bytes, and should have 8192"},
           {"truncate -s 99 entries/001", "entries/001: the gzip data is cut short"},
           {"gzip -dc <entries/001 | head -c 12 >x; mv x entries/001",
            "entries/001: it is cut short or damaged, at entry 258"},
           {"echo | gzip >>entries/001", "it has 1 byte after entry 511"},
           {"head -c 65M /dev/zero | gzip -1 >entries/001",
            "it inflates to more than the limit of 17 MiB"},
           {"truncate -s 1G entries/001", "it is larger than the limit"},
           {"rm 0/003; mkfifo 0/003", "0/003: it is not a regular file"},
           {"rm ../checkpoint", "log/checkpoint: it is missing, so there is no log"}}) {
    fails(formatted("rm -r log; cp -r good log; (cd log/tile; {}); timeout 60 {}", damage, audit_),
          2, cause);
  }
}

TEST_F(Audits, ReadBundlesOfUnusualSize) {
  for (const char* options : {"--entry-size 10000", "--entry-size 10000 --gzip"}) {
    const std::string report = make_log(600, options);
    EXPECT_EQ(ok(audit_ + " --threads 4"), report);
  }
}

TEST_F(Audits, RefuseOversizedBundlesInLittleMemoryOnManyThreads) {
  make_log(20000);
  for (const char* filter : {"cat", "gzip -1"}) {
    ok(
        formatted("head -c 16M /dev/zero | {} >large; for f in log/tile/entries/0??; do ln -f "
                  "large $f; done; rm large",
                  filter));
    const std::string audit = audit_ + " --threads 16";
    fails(audit, 2, "tile/entries/000: it is damaged");
    // Only a sanitizer cannot start within this limit, and its memory would say nothing.
    if (run("ulimit -d 200000; vkmr --version").status != 0) continue;
    const std::string peak =
        ok("python3 -c 'import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
           "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)' " +
           audit);
    EXPECT_LT(std::stoi(peak), 110) << "MiB, after " << filter;
  }
}

TEST_F(Audits, FollowALogAndReadOnlyWhatIsNew) {
  const std::string first = make_log(600);
  const std::string follow = audit_ + " --resume state --save-state state";
  ok(audit_ + " --save-state state; cp log/checkpoint old; cp -r log early");
  const std::string grown = make_log(1100);
  ok("rm -r log/tile/*/002.p");
  EXPECT_EQ(ok(audit_ + " --checkpoint old"), first);
  ok("rm log/tile/1/000.p/2");
  EXPECT_EQ(ok(audit_ + " --checkpoint old"), first);
  ok("rm log/tile/{0,entries}/00[01]");
  EXPECT_EQ(ok(follow + " --old-checkpoint old"), grown);
  EXPECT_EQ(ok(follow + " && cp state before"), grown);

  fails("rm -r log; cp -r early log; " + follow, 1,
        "the log has shrunk: it has 600 records, and the state has 1100");
  make_log(1500, "--fork 7");
  fails(follow, 1, "the log has forked");
  fails(audit_ + " --old-checkpoint old", 1, "are not those of the old checkpoint");
  // Only a run that goes on from a state may put its progress there.
  fails("rm log/tile/entries/004; " + audit_ + " --threads 1 --save-state state", 2, "missing");
  ok("cmp state before");
  EXPECT_EQ(run(follow + " --json | jq .ok").out, "false\n");
}

TEST_F(Audits, GoOnAfterAFailure) {
  const std::string report = make_log(5000);
  fails("mv log/tile/entries/013 .; " + audit_ + " --save-state state --threads 1", 2,
        "state: saved the first 3072 records");
  EXPECT_EQ(ok("mv 013 log/tile/entries; rm log/tile/entries/00?; " + audit_ + " --resume state"),
            report);
}

TEST_F(Audits, GiveTheProofsOfTheData) {
  make_log(70000);
  for (const char* request : {"--index 0,300,69999", "--record 65536", "--consistency 257"}) {
    EXPECT_EQ(ok(formatted("vkmr prove --tree log --key ed.01.vkey {}", request)),
              ok(formatted("seq 0 69999 | vkmr prove --scheme rfc6962 {}", request)));
  }
  EXPECT_EQ(ok("vkmr prove --tree log --size 300 --all"),
            ok("seq 0 299 | vkmr prove --scheme rfc6962 --all"));
  with_bit_changed("log/tile/0/001", 0, [&] {
    fails("vkmr prove --tree log --index 300", 1, "log/tile/0/001: wrong tile");
  });
}

class ServedLogs : public Logs {
 protected:
  static std::string served(const std::string& faults, const std::string& command) {
    return with_server("log " + faults, command);
  }

  const std::string report_ = make_log(20000);
  const std::string audit_url_ = "timeout 60 vkmr verify --key ed.01.vkey --log $URL";
};

TEST_F(ServedLogs, AreReadOnceOverFewConnections) {
  EXPECT_EQ(ok(served("slow,tile/0/003,1", audit_url_ + " --threads 30")), report_);
  EXPECT_EQ(ok("cut -d ' ' -f 1 requests | sort"), ok("cd log; find * -type f | sort"));
  EXPECT_LE(std::stoul(ok("cut -d ' ' -f 2 requests | sort -u | wc -l")), HttpPolicy::kConnections);
  EXPECT_EQ(ok("cut -d ' ' -f 3 requests | sort -u"), "vkmr/" VKMR_VERSION "\n");
  ok(served("",
            "vkmr prove --tree $URL/ --index 300 --format tlog | vkmr verify --key ed.01.vkey "
            "--record 300"));
  EXPECT_EQ(ok("wc -l <requests"), "4\n");
}

TEST_F(ServedLogs, AreAskedAgainAfterAPause) {
  EXPECT_EQ(ok(served("429,checkpoint,1 503,tile/0/005,1 408,tile/0/006,1 cut,tile/entries/009,1 "
                      "members,tile/0/007,1",
                      audit_url_)),
            report_);
  ok("awk '/^checkpoint/ { pause = $4 - last; last = $4 } END { exit pause < 1 }' requests");
}

TEST_F(ServedLogs, FailWithTheFileAndTheCause) {
  for (const auto& [fault, cause] : std::vector<std::pair<std::string, std::string>>{
           {"404,tile/entries/009,9 stall,tile/0/008,1",
            "/tile/entries/009: it is missing: the server answers 404"},
           {"limit,checkpoint,1", "429 ('Please give a contact')"},
           {"short,checkpoint,1", "the checkpoint seems to be cut short"},
           {"401,checkpoint,9", "/checkpoint: the server answers 401"},
           {"cut,tile/0/009,9", "/tile/0/009: cannot download"},
           {"moved,checkpoint,9", "/checkpoint: cannot download"},
           {"bomb,tile/entries/009,2", "/tile/entries/009: it is larger than the limit"},
           {"bomb,checkpoint,1", "/checkpoint: it is larger than the limit"}}) {
    fails(served(fault, audit_url_), 2, cause);
  }
}

TEST_F(ServedLogs, AreGivenUpIfTheyStallOrStayBusy) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is at work.
  ::setenv("no_proxy", "*", 1);
  const std::string command = formatted("cd {}; {} log stall,checkpoint,9 500,tile/0/000,9 >url",
                                        shell_word(shell_.path("").string()), server());
  const std::unique_ptr<FILE, int (*)(FILE*)> server(::popen(command.c_str(), "w"), ::pclose);
  const std::string url(trimmed(ok("until [ -s url ]; do sleep 0.01; done; cat url")));
  const auto files = open_log_files(url, {.stall = std::chrono::seconds(1),
                                          .first_pause = std::chrono::milliseconds(1),
                                          .tries_if_broken = 1});
  FileBuffer file;
  EXPECT_THAT([&] { files->read("checkpoint", kMiB, file); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("too slow")));
  EXPECT_THAT([&] { files->read("tile/0/000", kMiB, file); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("500 after 6 tries")));
}

TEST_F(ServedLogs, GoOnAfterAKill) {
  ok(served("stall,tile/0/040,1",
            "vkmr verify --log $URL --save-state state & "
            "until [ \"$(vkmr merge state --json | jq .records)\" = 10240 ] || ((SECONDS > 60)); "
            "do sleep 0.1; done; kill -KILL $!"));
  EXPECT_EQ(ok(served("", audit_url_ + " --resume state")), report_);
  EXPECT_EQ(ok("grep entries requests | sort | head -c 16"), "tile/entries/040");
}

TEST_F(ServedLogs, NeedATrustedCertificate) {
  ok("openssl req -x509 -key ec -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out roots; cat "
     "ec roots >server.pem");
  fails(served("", audit_url_), 2, "certificate");
  EXPECT_EQ(ok(served("", "SSL_CERT_FILE=roots " + audit_url_)), report_);
  ok("mkdir certs; cp roots certs/$(openssl x509 -hash -noout -in roots).0");
  EXPECT_EQ(ok(served("", "SSL_CERT_DIR=certs " + audit_url_)), report_);
}

TEST_F(ServedLogs, AreAskedAgainIfAProxyIsBusy) {
  fails(served("503,CONNECT,1",
               "no_proxy= NO_PROXY= https_proxy=$URL vkmr verify --log ${URL/http/https}"),
        2, "404");
}

TEST_F(ServedLogs, AreToldTheContactAndGiveTheirCheckpoint) {
  ok(served("",
            "seq 0 19999 | vkmr --key ed.01.vkey --checkpoint $URL/checkpoint --contact "
            "me@example.com; " +
                audit_url_ + " --contact me@example.com"));
  EXPECT_EQ(ok("cut -d ' ' -f 3,4 requests | sort -u"),
            "vkmr/" VKMR_VERSION " (+me@example.com)\n");
  fails("vkmr verify --log log --contact $'a\\r\\nb: c'", 2, "one line of text");
}

TEST_F(ServedLogs, TheAuditorsPageWorks) {
  ok("cp ed.01.vkey log.vkey; seq 0 20009 >entries.txt");
  shell_.write("recipes", recipes_in("logs.md"));
  EXPECT_THAT(ok(served("", "export LOG=$URL; bash recipes")),
              ::testing::EndsWith("OK: 1 proof\n"));
  EXPECT_EQ(ok("wc -l <entries.jsonl"), "20000\n");
}

}  // namespace
}  // namespace vkmr::test
