#include "job/write_proofs.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "base/ordered_tasks.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// About the most text in a block. Proofs differ in size with the tree and the spec.
constexpr std::uint64_t kBlockBytes = 640 * kKiB;
/// Enough to outrun any disk. Each has two blocks.
constexpr unsigned kMostThreads = 32;
constexpr std::uint64_t kMostProofsPerBlock = 512;

/// The text of neighbouring proofs, and what makes it.
struct alignas(64) ProofBlock {
  ProofCursor cursor;
  std::unique_ptr<ProofWriter> writer;
  std::string text;
  std::optional<std::uint64_t> first_padding;

  void fill(std::uint64_t first, std::uint64_t end, ProofWriter& through) {
    text.clear();
    first_padding.reset();
    for (std::uint64_t position = first; position < end; ++position) {
      const InclusionProof& proof = cursor(position);
      if (proof.looks_like_padding && !first_padding) first_padding = proof.index;
      through.write(proof, text);
    }
  }
};

}  // namespace

void write_proofs(ProofList& list, const CompactRange& tree, ProofWriter& writer,
                  std::optional<unsigned> threads, const ProofOutput& output) {
  const std::uint64_t count = writer.begin(tree) ? list.count(tree) : 0;
  const bool splits = count > kMostProofsPerBlock && threads != 1 && writer.copy() != nullptr;
  const unsigned used = splits ? os::affordable_threads(std::min(
                                     threads.value_or(os::usable_processors()), kMostThreads))
                               : 1;
  std::vector<ProofBlock> blocks(2 * std::size_t{used} - 1);

  std::uint64_t next = 0;
  std::atomic<std::uint64_t> per_block = 1;
  bool has_warned = false;
  const auto hand_over = [&](const ProofBlock& block, std::uint64_t proofs) {
    if (block.first_padding && !std::exchange(has_warned, true))
      output.on_padding(*block.first_padding);
    output.write(block.text);
    // A power of two, so that a block has whole tiles of the store.
    per_block = std::bit_floor(std::clamp<std::uint64_t>(
        kBlockBytes * proofs / (block.text.size() + 1), 1, kMostProofsPerBlock));
  };

  run_in_order(used, blocks.size(), [&](std::size_t slot) -> OrderedTask {
    if (next == count) return nullptr;
    const std::uint64_t first = next;
    next = std::min(round_up(first + 1, per_block.load()), count);
    return [&, &block = blocks[slot], first, end = next] {
      if (!block.cursor) block.cursor = list.cursor(tree);
      if (splits && !block.writer) block.writer = writer.copy();
      block.fill(first, end, splits ? *block.writer : writer);
      return [&, proofs = end - first] { hand_over(block, proofs); };
    };
  });

  BlockPrinter rest(output.write);
  writer.finish(rest);
  rest.flush();
}

}  // namespace vkmr
