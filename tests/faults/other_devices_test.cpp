// The real program on devices that the layer presents. The validation layer stands above it and
// writes to standard output, so anything that it finds spoils the root.

#include "faults/harness.hpp"
#include "faults/layer_devices.hpp"
#include "job/run/tree_builder.hpp"

namespace vkmr::test {
namespace {

using OtherDevice = Program;

TEST_F(OtherDevice, IsWhatTheValidationLayerSees) {
  set_layer("below_minimum");
  EXPECT_THAT(run("vkmr --device vulkan <in").out, HasSubstr("maxComputeWorkGroup"));
}

TEST_F(OtherDevice, GivesTheRightRoot) {
  for (const PresentedDevice& device : presented_devices()) {
    if (device.name == "below_minimum") continue;
    const std::string name(device.name);
    SCOPED_TRACE(name);
    set_layer(name);
    // Two runs of one engine, with timestamps, and with many turns of the ring and the slices.
    const Outcome outcome =
        run("cat in | vkmr --device pretend --stats --threads 3 --batch-size 12K --slice-size 1024 "
            "in -");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, formatted("{0}  in\n{0}  -\n", sample().root));
  }
}

TEST_F(OtherDevice, TakesInputOfSeveralTimesItsMemory) {
  const std::string input = "rndm 1 200000 2000 | vkmr --device ";
  const std::string root = run(input + "cpu").out.substr(0, 2 * sizeof(Digest));
  set_layer("small");
  expect_root(input + "pretend --batch-size 256M --slice-size 1073741824", root);
}

TEST_F(OtherDevice, WorksInWhatMemoryOthersHaveLeft) {
  set_layer("crowded");
  expect_root("vkmr --device pretend <in");
}

TEST_F(OtherDevice, SaysWhenASlowCompilerIsAtWork) {
  set_layer("pi4");
  const std::string job = kOwnCache + "vkmr --device pretend <in";
  EXPECT_THAT(run(job).err, HasSubstr("vkmr: Pretend pi4: compiling shaders"));
  expect_root(job);
}

TEST_F(OtherDevice, GetsTheFormOfTheHashThatSuitsIt) {
  for (const auto& [device, form] :
       {std::pair("discrete", "unrolled"), {"deck", "variable-rotates"}, {"pi5", "rolled"}}) {
    set_layer(device);
    EXPECT_THAT(
        ok("rm -rf cache; " + kOwnCache + "vkmr --device pretend <in >/dev/null; ls cache/vkmr"),
        HasSubstr(formatted("-bitcoin-{}-", form)));
  }
}

TEST_F(OtherDevice, RefusesShufflesThatItLacks) {
  set_layer("pi4");
  fails("vkmr --device pretend --reduction subgroup <in", 3, "no subgroup shuffles");
}

using Validation = Program;

TEST_F(Validation, ObjectsToShadersWithNoBarrierBetweenThem) {
  expect_root("vkmr --device vulkan <in");
  set_layer("", "no_barriers");
  EXPECT_THAT(run("stdbuf -oL vkmr --device vulkan <in").out,
              ::testing::ContainsRegex("vkCmdDispatch[^\n]*_AFTER_WRITE"));
}

}  // namespace
}  // namespace vkmr::test
