// libFuzzer's entry points. It ignores options that begin with two dashes, so those are ours:
// --target=NAME, and --seeds=FOLDER to write that target's seeds there first.

#include <cstdio>
#include <cstdlib>
#include <span>

#include "fuzz/target.hpp"
#include "os/replace.hpp"

namespace vkmr::fuzz {
namespace {

Target chosen;

std::optional<std::string> option(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return std::string(argument.substr(prefix.size()));
  }
  return std::nullopt;
}

Target find_target(const std::string& name) {
  std::string names;
  for (const auto& group :
       {record_targets(), format_targets(), log_targets(), row_targets(), engine_targets()}) {
    for (const Target& target : group) {
      if (target.name == name) return target;
      names += formatted(" {}", target.name);
    }
  }
  std::fprintf(stderr, "--target must be one of:%s\n", names.c_str());
  std::_Exit(2);
}

void write_seeds(const std::string& folder) {
  os::make_folders(folder);
  int number = 0;
  for (const std::string& seed : chosen.seeds()) {
    os::replace_file(formatted("{}/seed-{}", folder, number++), bytes_of(seed),
                     os::Durability::survives_crash);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::span arguments(*argv, static_cast<std::size_t>(*argc));
  chosen = find_target(option(arguments, "--target=").value_or(""));
  if (const auto folder = option(arguments, "--seeds=")) write_seeds(*folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run(text_of({data, size}));
  return 0;
}

}  // namespace vkmr::fuzz
