// rndm [SEED COUNT [MAX]] writes random lines, the same on every platform.

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "generate/random_lines.hpp"
#include "tool_main.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kUsage = "rndm [SEED COUNT [MAX]]";

constexpr std::string_view kHelp = R"(
Writes random lines of printable ASCII. The same arguments give the same bytes everywhere.

  SEED        0 to 4294967295; 0 gives the same lines as 1
  COUNT       how many lines; K, M and G multiply by 1024, 1024^2 and 1024^3
  MAX         the most bytes in a line, with its LF; at least 2
              (default: COUNT, kept within 2 to 16384)
  -h, --help  show this help
  --version   show the version

Without arguments it writes a benchmark of 4.3 GB, as `rndm 42 64M 127` does.

Example: rndm | vkmr --stats
)";

/// Long enough to time, and to repay opening a GPU.
constexpr RandomLines kBenchmark{.seed = 42, .count = 1 << 26, .max = 127};

template <class Unsigned>
Unsigned parse_argument(std::string_view name, std::string_view text, Unsigned least = 0) {
  constexpr Unsigned kMost = std::numeric_limits<Unsigned>::max();
  const auto value = parse_unsigned(text);
  if (!value || *value < least || *value > kMost) {
    throw InputError("{} must be a whole number from {} to {}, not '{}'", name, least, kMost,
                     printable(text));
  }
  return static_cast<Unsigned>(*value);
}

std::uint64_t parse_count(std::string_view text) {
  if (const auto count = parse_size(text)) return *count;
  throw InputError("COUNT must be a whole number below 2^64, such as 1000 or 64M, not '{}'",
                   printable(text));
}

RandomLines parse_arguments(const Arguments& arguments) {
  if (arguments.empty()) return kBenchmark;
  for (const std::string& argument : arguments) {
    if (argument.starts_with("--")) {
      throw InputError("unknown option '{}'; usage: {}", printable(argument), kUsage);
    }
  }
  if (arguments.size() < 2 || arguments.size() > 3) {
    throw InputError("expected 0, 2 or 3 arguments, not {}; usage: {}", arguments.size(), kUsage);
  }
  RandomLines lines{.seed = parse_argument<std::uint32_t>("SEED", arguments[0]),
                    .count = parse_count(arguments[1])};
  if (arguments.size() == 3) {
    lines.max = parse_argument("MAX", arguments[2], RandomLines::kLeastMax);
  }
  return lines;
}

void run(const Arguments& arguments) {
  const auto given = [&](std::string_view option) {
    return std::find(arguments.begin(), arguments.end(), option) != arguments.end();
  };
  const os::File out = os::File::standard_output();
  if (given("--help") || given("-h")) {
    out.write(bytes_of(formatted("Usage: {}\n{}", kUsage, kHelp)));
  } else if (given("--version")) {
    out.write(bytes_of("rndm " VKMR_VERSION "\n"));
  } else if (arguments.empty() && out.is_terminal()) {
    throw InputError("its lines are for a pipe or a file\nUsage: {}\n{}", kUsage,
                     kHelp.substr(0, kHelp.size() - 1));
  } else {
    write_lines(parse_arguments(arguments), out);
  }
}

}  // namespace
}  // namespace vkmr

int main(int argc, char** argv) { return vkmr::tool_main("rndm", vkmr::run, argc, argv); }
