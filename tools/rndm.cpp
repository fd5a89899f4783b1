// rndm SEED COUNT [MAX] writes random lines, the same on every platform.

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "generate/random_lines.hpp"
#include "tool_main.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kUsage = "rndm SEED COUNT [MAX]";

constexpr std::string_view kHelp = R"(
Writes random lines of printable ASCII. The same arguments give the same bytes everywhere.

  SEED        0 to 4294967295; 0 gives the same lines as 1
  COUNT       how many lines
  MAX         the most bytes in a line, with its LF; at least 2
              (default: COUNT, kept within 2 to 16384)
  -h, --help  show this help
  --version   show the version

Example: rndm 42 100000 127 | vkmr
)";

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

RandomLines parse_arguments(const Arguments& arguments) {
  for (const std::string& argument : arguments) {
    if (argument.starts_with("--")) {
      throw InputError("unknown option '{}'; usage: {}", printable(argument), kUsage);
    }
  }
  if (arguments.size() < 2 || arguments.size() > 3) {
    throw InputError("expected 2 or 3 arguments, not {}; usage: {}", arguments.size(), kUsage);
  }
  RandomLines lines{.seed = parse_argument<std::uint32_t>("SEED", arguments[0]),
                    .count = parse_argument<std::uint64_t>("COUNT", arguments[1])};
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
  } else {
    write_lines(parse_arguments(arguments), out);
  }
}

}  // namespace
}  // namespace vkmr

int main(int argc, char** argv) { return vkmr::tool_main("rndm", vkmr::run, argc, argv); }
