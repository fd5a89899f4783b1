#include "engines/vulkan/self_test.hpp"

#include <vector>

#include "input/line_source.hpp"

namespace vkmr::vulkan {

bool passes_self_test(Engine& engine) {
  const Scheme& scheme = engine.scheme();
  // Enough for a pass that spreads and one with the widest fold.
  constexpr std::uint32_t kRecords = 256;
  constexpr std::uint32_t kLengths = 191;

  std::vector<std::uint8_t> text(kRecordMargin);
  std::vector<Extent> records;
  for (std::uint32_t i = 0; i < kRecords; ++i) {
    const std::uint32_t seed = i == 1 ? 0 : i;
    const auto begin = static_cast<std::uint32_t>(text.size());
    for (std::uint32_t at = 0; at <= seed % kLengths; ++at) {
      text.push_back(static_cast<std::uint8_t>(' ' + (seed * 31 + at * 7) % 221));
    }
    records.push_back({begin, static_cast<std::uint32_t>(text.size())});
    const std::string_view line_end = i % 7 == 3 ? "\r\n" : i % 11 == 5 ? "\n\r\n\n" : "\n";
    text.insert(text.end(), line_end.begin(), line_end.end());
  }
  const std::size_t size = text.size() - kRecordMargin;
  text.resize(text.size() + kRecordMargin);

  std::vector<Digest> leaves(records.size());
  scheme.hasher().hash_leaves(text.data(), records, leaves.data());
  CompactRange expected(scheme);
  expected.append_all(0, leaves);

  LineSource source(ByteInput(memory_storage(Bytes(text).subspan(kRecordMargin, size))), {});
  return engine.run(source, CompactRange(scheme)).tree == expected;
}

}  // namespace vkmr::vulkan
