#include "input/leaf_evidence.hpp"

#include <algorithm>
#include <atomic>

#include "input/bytes/byte_input.hpp"
#include "input/plain_lines.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kPairSize = 2 * sizeof(Digest);

/// A record of text is taken for a true leaf: by accident, about one pair of hashes in 2^75 is
/// text.
bool may_be_two_hashes(Bytes record) {
  const auto is_control_byte = [](std::uint8_t byte) { return byte < ' ' && !is_space(byte); };
  return record.size() == kPairSize && (utf8_prefix_size(text_of(record)) < kPairSize ||
                                        std::any_of(record.begin(), record.end(), is_control_byte));
}

}  // namespace

LeafEvidence leaf_evidence_in(std::string_view head, bool is_cut, const Spec& spec) {
  using enum LeafEvidence;
  if (!spec.scheme->odd_node.is_ambiguous() || holds_leaves(spec.encoding) ||
      spec.encoding == Encoding::block)
    return none;

  if (is_cut) {
    const auto separator = static_cast<char>(spec.framing().separator);
    const std::string_view rest = spec.chunk_size ? "" : head.substr(head.rfind(separator) + 1);
    const bool is_too_long = trimmed(rest).size() > std::string_view("0x").size() + 2 * kPairSize;
    if (is_too_long || spec.chunk_size.value_or(kPairSize) != kPairSize) return true_leaves;
    head.remove_suffix(rest.size());
  }

  const ByteInput input(memory_storage(bytes_of(head)));
  const std::atomic<bool> never_cancelled = false;
  PlainLineReader reader(spec, never_cancelled);
  Tally found;
  try {
    while (!input.stream().peek().empty()) {
      const auto record = reader.read(input.stream(), spec.scheme->hasher(), 0, found);
      if (record && !may_be_two_hashes(record->bytes)) return true_leaves;
    }
  } catch (const Error&) {
    // The run itself refuses the line, and knows its number.
  }
  return is_cut || found.records > 0 ? may_be_nodes : none;
}

}  // namespace vkmr
