#include "job/write_proofs.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "base/task_group.hpp"

namespace vkmr {
namespace {

/// About the most text in a block. Proofs differ in size with the tree and the spec.
constexpr std::uint64_t kBlockBytes = 640 * kKiB;
/// Enough to outrun any disk. Each has two blocks.
constexpr unsigned kMostThreads = 32;
constexpr std::uint64_t kMostProofsPerBlock = 512;

/// The text of neighbouring proofs, and what makes it.
struct alignas(64) ProofBlock {
  PathFinder paths;
  std::unique_ptr<ProofWriter> writer;
  std::string text;
  std::optional<std::uint64_t> first_padding;

  void fill(Selection& selection, std::uint64_t first, std::uint64_t end, ProofWriter& through) {
    text.clear();
    first_padding.reset();
    for (std::uint64_t position = first; position < end; ++position) {
      const InclusionProof& proof = selection.prove(position, paths);
      if (proof.looks_like_padding && !first_padding) first_padding = proof.index;
      through.write(proof, text);
    }
  }
};

}  // namespace

void write_proofs(Selection& selection, const Tree& tree, ProofWriter& writer,
                  const Context& context, const std::function<void(std::string_view)>& print) {
  const std::uint64_t count = writer.begin(tree.state().range) ? selection.count(tree.size()) : 0;
  const bool splits =
      count > kMostProofsPerBlock && context.reading_threads() > 1 && writer.copy() != nullptr;
  const unsigned used = splits ? std::min(context.reading_threads(), kMostThreads) : 1;
  std::vector<ProofBlock> blocks(2 * std::size_t{used} - 1);

  std::uint64_t next = 0;
  std::atomic<std::uint64_t> per_block = 1;
  bool has_warned = false;
  const auto hand_over = [&](const ProofBlock& block, std::uint64_t proofs) {
    if (block.first_padding && !std::exchange(has_warned, true)) {
      context.events().warn(
          formatted("warning: index {} repeats the end of a shorter list with the same root, so "
                    "`vkmr verify` will refuse it as padding unless given --size; --scheme rfc6962 "
                    "has no such repeats",
                    *block.first_padding));
    }
    print(block.text);
    // A power of two, so that a block has whole tiles of the store.
    per_block = std::bit_floor(std::clamp<std::uint64_t>(
        kBlockBytes * proofs / (block.text.size() + 1), 1, kMostProofsPerBlock));
  };

  run_in_order(used, blocks.size(), [&](std::size_t slot) -> OrderedTask {
    if (next == count) return nullptr;
    const std::uint64_t first = next;
    next = std::min(round_up(first + 1, per_block.load()), count);
    return [&, &block = blocks[slot], first, end = next] {
      if (!block.paths) block.paths = tree.paths();
      if (splits && !block.writer) block.writer = writer.copy();
      block.fill(selection, first, end, splits ? *block.writer : writer);
      return [&, proofs = end - first] { hand_over(block, proofs); };
    };
  });

  BlockPrinter rest(print);
  writer.finish(rest);
  rest.flush();
}

}  // namespace vkmr
