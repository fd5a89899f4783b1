// The real program, with a bad pipeline cache or a bad installation of Vulkan.

#include "faults/harness.hpp"
#include "os/drivers.hpp"

namespace vkmr::test {
namespace {

class PipelineCache : public Program {
 protected:
  static std::string gpu(const std::string& options = "") {
    return kOwnCache + "vkmr --device vulkan " + options + " <in";
  }
};

TEST_F(PipelineCache, IsReplacedIfDamagedOrForeign) {
  ok(gpu("--scheme rfc6962") + " && mv cache/vkmr/* foreign");
  ok(gpu() + " && cp cache/vkmr/* good");
  for (const char* damage : {": >$file", "truncate -s 40 $file", "cp foreign $file", "cp in $file",
                             "printf '\\377' | dd of=$file bs=1 seek=3 conv=notrunc"}) {
    ok(formatted("file=$(echo cache/vkmr/*) && {} && ! cmp good $file", damage));
    expect_root(gpu());
    ok("cmp good cache/vkmr/*");
  }
}

TEST_F(PipelineCache, MayBeUnusable) {
  ok(gpu());
  // Permissions would not stop root, but these do.
  for (const char* obstacle :
       {"file=$(echo cache/vkmr/*) && rm $file && mkfifo $file",
        "file=$(echo cache/vkmr/*) && rm $file && mkdir $file", "rm -r cache && touch cache"}) {
    ok(obstacle);
    expect_root(gpu());
  }
}

TEST_F(PipelineCache, IsSharedByProcessesThatStartAtOnce) {
  const Outcome outcome = run("for i in 1 2 3 4; do " + gpu() + " & done; wait");
  EXPECT_EQ(outcome.out, lines_of(std::vector(4, sample().root)));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(run("ls cache/vkmr | wc -l").out, "1\n");
  expect_root(gpu());
}

/// Runs `auto` on a file for which it wants a GPU: the CPU needs a second or so.
class LargeJob : public Program {
 protected:
  static constexpr int kLevels = 24;

  struct AutoOutcome {
    bool sought_vulkan;
    std::string messages;
  };

  /// The root must be right.
  AutoOutcome run_auto(const std::string& setting, int levels = kLevels) const {
    Digest root = oracle::leaf(SchemeId::rfc6962, std::string(8, '\0'));
    for (int level = 0; level < levels; ++level) root = oracle::node(SchemeId::rfc6962, root, root);
    const Outcome outcome =
        run(formatted("rm -f sought-vulkan; truncate -s {} zeros; {} {}vkmr --scheme rfc6962 "
                      "--chunk-size 8 --threads 1 <zeros",
                      std::uint64_t{8} << levels, setting, kOwnCache + with_shim("note_vulkan")));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, format_digest(root) + "\n");
    return {std::filesystem::exists(shell_.path("sought-vulkan")), outcome.err};
  }

  /// A job does not wait for a GPU that is still opening, so this tries longer and longer ones.
  std::string warning_about_gpu(const std::string& setting) const {
    std::string messages;
    for (int levels = kLevels; messages.empty() && levels <= kLevels + 5; ++levels) {
      messages = run_auto(setting, levels).messages;
    }
    return messages;
  }
};

class MissingVulkan : public LargeJob {
 protected:
  void expect_cpu_alone(const std::string& setting, const std::string& cause) const {
    fails(setting + " vkmr --device vulkan <in", 3, cause);
    const AutoOutcome outcome = run_auto(setting);
    EXPECT_TRUE(outcome.sought_vulkan);
    EXPECT_EQ(outcome.messages, "");
    const Outcome devices = run(setting + " vkmr devices");
    EXPECT_EQ(devices.status, 0);
    EXPECT_THAT(devices.out, HasSubstr("cpu"));
  }
};

TEST_F(MissingVulkan, Loader) {
  // The search for a library ends at the first file of its name.
  shell_.write("libvulkan.so", "");
  shell_.write("libvulkan.so.1", "");
  expect_cpu_alone("LD_LIBRARY_PATH=$PWD", "loader is not installed");
}

TEST_F(MissingVulkan, Driver) {
  expect_cpu_alone("VK_ICD_FILENAMES=$PWD/none.json", "no driver was found");
}

class UnsoundDriver : public LargeJob {
 protected:
  UnsoundDriver() {
    shell_.write("crashing.json",
                 R"({"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", )"
                 R"("library_path": ")" VKMR_CRASHING_DRIVER R"("}})");
  }

  const std::string crashing_ = "VK_ICD_FILENAMES=$PWD/crashing.json";
};

TEST_F(UnsoundDriver, ThatCrashesLeavesTheJobToTheCpu) {
  EXPECT_EQ(warning_about_gpu(crashing_),
            "vkmr: warning: a Vulkan driver crashed when it was tried; the CPU did the work\n");
}

TEST_F(UnsoundDriver, ThatCrashesAtItsFirstWorkLeavesTheJobToTheCpu) {
  set_layer("discrete");
  ok(kOwnCache + "vkmr --scheme rfc6962 --device vulkan in");  // So that the trial is quick.
  set_layer("discrete", "crash");
  EXPECT_THAT(warning_about_gpu(""), HasSubstr("a Vulkan driver crashed when it was tried"));
}

TEST_F(UnsoundDriver, ThatCrashesIsNamedIfItWasForced) {
  fails(crashing_ + " vkmr --device vulkan <in", 3, "crashed with a Vulkan driver loaded");
}

TEST_F(UnsoundDriver, IsNotOpenedInASmallAddressSpace) {
  for (const char* limit : {"ulimit -v 200000;", "ulimit -d 200000;"}) {
    EXPECT_FALSE(run_auto(limit).sought_vulkan) << limit;
  }
}

TEST_F(UnsoundDriver, IsNotOpenedIfTheSystemShowsNoGpu) {
  EXPECT_EQ(run_auto("VK_INSTANCE_LAYERS=").sought_vulkan, os::shows_gpu());
}

using LyingDriver = Program;

TEST_F(LyingDriver, ThatReports32LanesAndRuns16) {
  // Whether it can hash at all depends on the release of lavapipe. Mesa's cache would give code
  // for this width to other tests.
  const Outcome outcome =
      run("XDG_CACHE_HOME=$PWD/cache LP_NATIVE_VECTOR_WIDTH=1024 vkmr --device vulkan <in");
  if (outcome.status == 0) {
    EXPECT_EQ(outcome.out, sample().root + "\n");
  } else {
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("1024 bits): it "));
  }
}

}  // namespace
}  // namespace vkmr::test
