#include "hash/sha256/hasher.hpp"

#include <algorithm>
#include <atomic>

#include "hash/sha256/length_order.hpp"
#include "hash/sha256/stream.hpp"

namespace vkmr::sha256 {
namespace {

/// A batch of this many blocks repays choosing and checking the fastest batch kernel.
constexpr std::uint64_t kLargeBatchBlocks = 1024;
/// Records of up to this many blocks always go side by side, even if some lanes have to wait.
constexpr std::size_t kShortRecordBlocks = 4;

Stream start_leaf_stream(Construction construction, const Kernel& kernel) {
  Stream stream(kernel);
  if (construction == Construction::prefixed) stream.update({&kLeafPrefix, 1});
  return stream;
}

Digest finish_leaf_stream(Construction construction, Stream& stream) {
  if (construction == Construction::doubled) stream.update(stream.finish());
  return stream.finish();
}

class Leaf final : public LeafStream {
 public:
  Leaf(Construction construction, const Kernel& kernel)
      : construction_(construction), stream_(start_leaf_stream(construction, kernel)) {}

  void update(Bytes piece) override { stream_.update(piece); }
  Digest finish() override { return finish_leaf_stream(construction_, stream_); }

 private:
  Construction construction_;
  Stream stream_;
};

/// Whether a group of records is hashed sooner side by side than one after another. A block in
/// every lane costs about as much as 1 + lanes / 4 blocks of a stream.
bool worth_lanes(std::span<const Extent> records, std::span<const std::uint32_t> group,
                 std::size_t lanes) {
  std::uint64_t total = 0;
  std::uint64_t longest = 0;
  for (const std::uint32_t i : group) {
    total += records[i].size();
    longest = std::max<std::uint64_t>(longest, records[i].size());
  }
  return longest <= kLongestBatchRecord && 4 * total >= (4 + lanes) * longest;
}

/// Batches go to a wide kernel. Streams, and work that would idle its lanes, go to a narrow one.
class KernelHasher final : public Hasher {
 public:
  /// If `wide` is null, the fastest batch kernel is chosen when the first large batch comes.
  KernelHasher(Construction construction, const Kernel& narrow, const Kernel* wide)
      : construction_(construction), narrow_(&narrow), wide_(wide) {
    check_stream_function(narrow);
    check_batch_functions(narrow, construction);
    if (wide != nullptr && wide != narrow_) check_batch_functions(*wide, construction);
  }

  [[nodiscard]] std::unique_ptr<LeafStream> start_leaf() const override {
    return std::make_unique<Leaf>(construction_, *narrow_);
  }

  void hash_leaves(const std::uint8_t* buffer, std::span<const Extent> records,
                   Digest* leaves) const override {
    for (std::size_t first = 0; first < records.size(); first += kOrderedRecords) {
      const std::size_t count = std::min(kOrderedRecords, records.size() - first);
      hash_in_length_order(buffer, records.subspan(first, count), leaves + first);
    }
  }

  [[nodiscard]] std::size_t lanes() const override { return kernel_for(kLargeBatchBlocks).lanes; }

  void hash_long_leaves(const PieceReader& next_pieces, std::span<Digest> leaves) const override {
    const Kernel& wide = kernel_for(kLargeBatchBlocks);
    std::vector<Stream> streams(leaves.size(), start_leaf_stream(construction_, *narrow_));
    for (auto pieces = next_pieces(); !pieces.empty(); pieces = next_pieces()) {
      Stream::update_all(streams, pieces, wide);
    }
    for (std::size_t i = 0; i < streams.size(); ++i)
      leaves[i] = finish_leaf_stream(construction_, streams[i]);
  }

  void hash_pairs(std::span<const Digest> children, Digest* parents) const override {
    const std::size_t count = children.size() / 2;
    const Kernel& wide = kernel_for(2 * count);
    // If the narrow kernel can hash the last few pairs in one pass, it gets them. They would leave
    // most of the wide kernel's lanes idle.
    const std::size_t rest = count % wide.lanes <= narrow_->lanes ? count % wide.lanes : 0;
    const std::size_t most = count - rest;
    if (most > 0) wide.functions(construction_).pairs(children.data(), most, parents);
    if (rest > 0)
      narrow_->functions(construction_).pairs(&children[2 * most], rest, parents + most);
  }

  [[nodiscard]] Digest node(const Digest& left, const Digest& right) const override {
    std::array pair{left, right};
    narrow_->functions(construction_).pairs(pair.data(), 1, pair.data());
    return pair.front();
  }

 private:
  const Kernel& kernel_for(std::uint64_t blocks) const {
    if (const Kernel* const wide = wide_.load()) return *wide;
    if (blocks < kLargeBatchBlocks) return *narrow_;
    // Threads that arrive together each check the same kernel, which is harmless.
    const Kernel& fastest = fastest_batch_kernel();
    if (&fastest != narrow_) check_batch_functions(fastest, construction_);
    wide_.store(&fastest);
    return fastest;
  }

  void hash_in_length_order(const std::uint8_t* buffer, std::span<const Extent> records,
                            Digest* leaves) const {
    std::array<std::uint32_t, kOrderedRecords> order;
    const Kernel& wide =
        kernel_for(order_by_length(records, prefix_size(construction_), order.data()));
    for (auto rest = std::span(order).first(records.size()); !rest.empty();) {
      const std::uint32_t first = rest.front();
      const bool all_short = records[first].size() <= kShortRecordBlocks * kBlockSize;
      const auto group = all_short ? rest : rest.first(std::min(wide.lanes, rest.size()));
      if (all_short || worth_lanes(records, group, wide.lanes)) {
        wide.functions(construction_)
            .leaves(buffer, records.data(), group.data(), group.size(), leaves);
        rest = rest.subspan(group.size());
      } else {
        Leaf alone(construction_, *narrow_);
        alone.update({buffer + records[first].begin, records[first].size()});
        leaves[first] = alone.finish();
        rest = rest.subspan(1);
      }
    }
  }

  Construction construction_;
  const Kernel* narrow_;
  /// Null until it has been chosen and checked.
  mutable std::atomic<const Kernel*> wide_;
};

template <Construction construction>
class Method final : public HashMethod {
 public:
  [[nodiscard]] const Hasher& fastest() const override {
    static const KernelHasher hasher(construction, fastest_stream_kernel(), nullptr);
    return hasher;
  }
  [[nodiscard]] const Hasher& plain() const override { return plain_hasher(construction); }

  [[nodiscard]] std::vector<KernelInfo> kernels() const override {
    std::vector<KernelInfo> all;
    for (const Kernel* kernel : supported_kernels()) all.push_back({kernel->name, kernel->lanes});
    return all;
  }
  [[nodiscard]] KernelInfo batch_kernel() const override {
    return {fastest_batch_kernel().name, fastest_batch_kernel().lanes};
  }
  [[nodiscard]] std::unique_ptr<Hasher> on_kernel(std::string_view name) const override {
    for (const Kernel* kernel : supported_kernels()) {
      if (kernel->name == name) return make_hasher(construction, *kernel);
    }
    return nullptr;
  }

  [[nodiscard]] std::size_t compressions_per_leaf(std::size_t record_size) const override {
    return padded_blocks(prefix_size(construction) + record_size) +
           (construction == Construction::doubled ? 1 : 0);
  }
  [[nodiscard]] std::size_t compressions_per_node() const override {
    return compressions_per_leaf(2 * sizeof(Digest));
  }
};

}  // namespace

const HashMethod& method(Construction construction) {
  static const Method<Construction::doubled> doubled;
  static const Method<Construction::prefixed> prefixed;
  static const Method<Construction::single> single;
  if (construction == Construction::doubled) return doubled;
  if (construction == Construction::single) return single;
  return prefixed;
}

std::unique_ptr<Hasher> make_hasher(Construction construction, const Kernel& kernel) {
  const Kernel& narrow = kernel.stream != nullptr ? kernel : kPortable;
  return std::make_unique<KernelHasher>(construction, narrow, &kernel);
}

}  // namespace vkmr::sha256
