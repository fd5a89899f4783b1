// The engines against the reference. The first bytes of an input choose the options.

#include <cstring>
#include <map>
#include <sstream>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "engines/samples.hpp"
#include "fuzz/target.hpp"
#include "hash/sha256/kernel.hpp"
#include "job/run/engine_pool.hpp"

namespace vkmr::fuzz {
namespace {

using test::kSchemeIds;
using test::SchemeId;

struct Choices {
  std::uint8_t encoding = 0;
  std::uint8_t framing = 0;
  std::uint8_t header_lines = 0;
  std::uint8_t chunk_size = 0;
  std::uint8_t arrival = 0;
  std::uint8_t first_index = 0;
  std::uint8_t scheme = 0;
  std::uint8_t kernel = 0;
  std::uint8_t batch_size = 0;
  std::uint8_t threads = 0;

  [[nodiscard]] SchemeId scheme_id() const { return kSchemeIds[scheme % kSchemeIds.size()]; }

  /// Only what the command line allows.
  [[nodiscard]] Spec format() const {
    if (framing % 5 == 4) return {.chunk_size = 1U + chunk_size};
    return {.encoding = static_cast<Encoding>(encoding % kEncodingNames.size()),
            .exact = framing % 5 % 2 == 1,
            .nul_separated = framing % 5 >= 2,
            .header_lines = header_lines % 3U};
  }
};

template <class Open>
void compare_with_reference(std::string_view input, const Open& open) {
  Choices choices;
  if (input.size() < sizeof choices) return;
  std::memcpy(static_cast<void*>(&choices), input.data(), sizeof choices);
  const std::string bytes(input.substr(sizeof choices));
  const test::Job job{choices.format(), static_cast<test::Arrival>(choices.arrival % 3),
                      choices.first_index * std::uint64_t{0x1010101}};
  const test::Result found = test::run_engine(*open(choices), bytes, job);
  const test::Result expected = test::run_reference(choices.scheme_id(), bytes, job);
  std::ostringstream finding;
  finding << "found " << found << "; expected " << expected;
  require(found == expected, finding.str());

  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  if (job.format.framing().refuses_nul && !is_utf16 && bytes.find('\0') != std::string::npos)
    require(!found.error.empty(), "text with a NUL was hashed");
}

void fuzz_cpu(std::string_view input) {
  compare_with_reference(input, [](const Choices& choices) {
    const Scheme& scheme = scheme_of(choices.scheme_id());
    const auto kernels = scheme.hashes.kernels();
    // Starting threads is slow, and makes a run hard to repeat, so most runs have one.
    return select_engine(
        {.device = formatted("cpu:{}", kernels[choices.kernel % kernels.size()].name),
         .tuning = {.batch_size = Tuning::kMinBatchSize + choices.batch_size * choices.batch_size,
                    .threads = choices.threads % 8 == 7 ? 3 : 1}},
        scheme);
  });
}

/// An engine takes long to open, so there are few, and they are kept.
void fuzz_vulkan(std::string_view input) {
  static auto& engines = *new std::map<std::pair<SchemeId, unsigned>, std::unique_ptr<Engine>>;
  static const std::array<Tuning, 4> tunings{{{8, 64, 1, Reduction::plain},
                                              {64, 333, 3, Reduction::subgroup},
                                              {1024, 20000, 2, Reduction::subgroup},
                                              {}}};
  compare_with_reference(input, [](const Choices& choices) {
    const unsigned tuning = choices.batch_size % tunings.size();
    auto& engine = engines[{choices.scheme_id(), tuning}];
    if (!engine)
      engine = select_engine({"vulkan", false, tunings[tuning]}, scheme_of(choices.scheme_id()));
    return engine.get();
  });
}

std::string line_in(Encoding encoding, std::uint64_t seed) {
  if (holds_transactions(encoding)) {
    return to_hex(bytes_of(test::transaction(seed, seed % 2 == 0, 3).wire));
  }
  std::string record = test::random_record(holds_leaves(encoding) ? 32 : 1 + 29 * seed, seed);
  if (encoding == Encoding::text) return record;
  return (encoding == Encoding::base64 ? to_base64 : to_hex)(bytes_of(record));
}

Texts engine_seeds() {
  const auto seed = [](const Choices& choices, const std::string& bytes) {
    return std::string(reinterpret_cast<const char*>(&choices), sizeof choices) + bytes;
  };
  Texts seeds{seed({.framing = 4, .chunk_size = 20}, test::random_record(300, 0)),
              seed({}, std::string("\xff\xfe"
                                   "a\0\r\0\n\0\x3d\xd8\0\xde",
                                   12)),
              seed({}, test::lines_of(test::random_records(40)) + '\0'),
              seed({.batch_size = 2}, test::lines_of(test::random_records(150, 3))),
              seed({.batch_size = 202}, "\xef\xbb\xbf" + test::random_record(16384, 0) + "\nb")};
  Choices choices{.batch_size = 13};
  for (const std::string_view name : kEncodingNames) {
    const auto encoding = static_cast<Encoding>(position_among(kEncodingNames, name));
    Texts lines;
    for (std::uint64_t i = 0; i < 4; ++i) lines.push_back(line_in(encoding, i));
    seeds.push_back(seed(choices, test::lines_of(lines, "\r\n")));
    ++choices.encoding;
  }
  return seeds;
}

}  // namespace

std::vector<Target> engine_targets() {
  return {{"cpu", fuzz_cpu, engine_seeds}, {"vulkan", fuzz_vulkan, engine_seeds}};
}

}  // namespace vkmr::fuzz
