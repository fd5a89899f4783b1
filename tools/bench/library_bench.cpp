// Usage: library_bench [DEVICE LINES ROOT]
// Times libvkmr on a tree of 16 short records. Given LINES and their ROOT, it also times the output
// of `rndm 42 LINES 127` from memory, on a device that is already open.

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <memory>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/stopwatch.hpp"
#include "generate/random_lines.hpp"
#include "tool_main.hpp"
#include "vkmr.h"

namespace vkmr {
namespace {

void check(vkmr_status status) {
  if (status != VKMR_OK) throw InputError("{}", vkmr_message());
}

/// From vkmr_tree_new() to vkmr_tree_free(), with the root checked.
double median_seconds(const char* device, std::size_t runs, std::string_view expected,
                      const std::function<vkmr_status(vkmr_tree*)>& append) {
  const vkmr_context_options options{.struct_size = sizeof options, .device = device};
  vkmr_context* opened = nullptr;
  check(vkmr_context_new(&options, &opened));
  const std::unique_ptr<vkmr_context, void (*)(vkmr_context*)> context(opened, vkmr_context_free);

  std::vector<double> seconds;
  while (seconds.size() < runs) {
    std::array<std::uint8_t, 32> root{};
    const Stopwatch clock;
    vkmr_tree* tree = nullptr;
    check(vkmr_tree_new(context.get(), nullptr, &tree));
    check(append(tree));
    check(vkmr_tree_root(tree, root.data(), nullptr));
    vkmr_tree_free(tree);
    seconds.push_back(clock.seconds());
    if (to_hex(root) != expected) throw InputError("wrong root {}", to_hex(root));
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[runs / 2];
}

void time_small_trees() {
  // From Python's hashlib.
  constexpr std::string_view kRoot =
      "620e17a2f76729ef0ec09bfb79cf373b3e6347eed70c08617024f04fc85d2cf0";
  std::string records;
  std::string lines;
  for (char letter = 'a'; letter < 'a' + 16; ++letter) {
    records += formatted("record {}", letter);
    lines += formatted("record {}\n", letter);
  }
  const std::vector<std::size_t> sizes(16, records.size() / 16);

  constexpr std::size_t kRuns = 20001;
  const double added = median_seconds(nullptr, kRuns, kRoot, [&](vkmr_tree* tree) {
    return vkmr_tree_add(tree, records.data(), sizes.data(), sizes.size());
  });
  const double written = median_seconds(nullptr, kRuns, kRoot, [&](vkmr_tree* tree) {
    return vkmr_tree_write(tree, lines.data(), lines.size());
  });
  std::printf("16 records: %.1f us added, %.1f us written\n", added * 1e6, written * 1e6);
}

void run(const Arguments& arguments) {
  time_small_trees();
  if (arguments.size() < 3) return;

  const std::vector<std::uint8_t> lines =
      generate_lines({.seed = 42, .count = std::stoull(arguments[1]), .max = 127});
  const double seconds = median_seconds(
      arguments[0].c_str(), 9, arguments[2],
      [&](vkmr_tree* tree) { return vkmr_tree_write(tree, lines.data(), lines.size()); });
  std::printf("%s lines on %s: %.3f s, %.1f GB/s\n", arguments[1].c_str(), arguments[0].c_str(),
              seconds, static_cast<double>(lines.size()) / seconds / 1e9);
}

}  // namespace
}  // namespace vkmr

int main(int argc, char** argv) { return vkmr::tool_main("library_bench", vkmr::run, argc, argv); }
