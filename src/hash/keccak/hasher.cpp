#include "hash/keccak/hasher.hpp"

#include "base/error.hpp"
#include "hash/keccak/sponge.hpp"
#include "os/machine.hpp"

namespace vkmr::keccak {
namespace {

Digest hash_one(Bytes message) {
  Digest digest;
  hash_messages(
      kPortable, 1, [&](std::size_t) { return message; }, &digest);
  return digest;
}

void check_known_answer(const Kernel& kernel) {
  // From another implementation: the hash of the hashes of these messages.
  constexpr std::string_view kKnown =
      "0937a8925a20f9851ec0a37e5d6e72e9bed62ad8c90b9afb7132265984087138";
  std::array<std::uint8_t, 512> sample{};
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = static_cast<std::uint8_t>(37 * i + 11);
  std::array<Digest, 18> digests{};
  hash_messages(
      kernel, digests.size(), [&](std::size_t i) { return Bytes(sample).first(17 * i); },
      digests.data());
  if (const std::string found = format_digest(hash_one(bytes_of_digests(digests)));
      found != kKnown) {
    throw DeviceError("the {} CPU kernel computes wrongly: it gave {} where {} is known",
                      kernel.name, found, kKnown);
  }
}

/// The portable one first, and the fastest last.
std::vector<const Kernel*> supported_kernels() {
  std::vector kernels{&kPortable};
#ifdef VKMR_X86_KERNELS
  if (os::cpu_features().avx2) kernels.push_back(&kAvx2);
  if (os::cpu_features().avx512) kernels.push_back(&kAvx512);
#endif
  return kernels;
}

class Leaf final : public LeafStream {
 public:
  explicit Leaf(LeafHashes leaf_hashes) : leaf_hashes_(leaf_hashes) {}

  void update(Bytes piece) override {
    while (!piece.empty()) {
      const std::size_t count = std::min(piece.size(), kRate - size_);
      std::copy_n(piece.data(), count, &block_[size_]);
      piece = piece.subspan(count);
      size_ += count;
      if (size_ == kRate) absorb_block();
    }
  }

  Digest finish() override {
    absorb_block();
    return leaf_hashes_ == LeafHashes::two ? hash_one(sponge_.digest(0)) : sponge_.digest(0);
  }

 private:
  void absorb_block() {
    sponge_.absorb(0, Bytes(block_).first(std::exchange(size_, 0)));
    sponge_.permute();
  }

  Sponges sponge_{kPortable};
  LeafHashes leaf_hashes_;
  std::array<std::uint8_t, kRate> block_{};
  std::size_t size_ = 0;
};

class KernelHasher final : public Hasher {
 public:
  KernelHasher(LeafHashes leaf_hashes, const Kernel& kernel)
      : leaf_hashes_(leaf_hashes), kernel_(kernel) {
    // This also checks the portable kernel, which takes single messages.
    check_known_answer(kernel);
  }

  [[nodiscard]] std::unique_ptr<LeafStream> start_leaf() const override {
    return std::make_unique<Leaf>(leaf_hashes_);
  }
  [[nodiscard]] std::size_t lanes() const override { return kernel_.lanes; }

  [[nodiscard]] Digest node(const Digest& left, const Digest& right) const override {
    return hash_one(bytes_of_digests(sorted_pair(left, right)));
  }

  void hash_leaves(const std::uint8_t* buffer, std::span<const Extent> records,
                   Digest* leaves) const override {
    hash_messages(
        kernel_, records.size(),
        [&](std::size_t i) { return Bytes(buffer + records[i].begin, records[i].size()); }, leaves);
    if (leaf_hashes_ == LeafHashes::one) return;
    hash_messages(
        kernel_, records.size(), [&](std::size_t i) { return Bytes(leaves[i]); }, leaves);
  }

  void hash_pairs(std::span<const Digest> children, Digest* parents) const override {
    // A message of one block is taken in before the next is asked for.
    std::array<Digest, 2> pair{};
    hash_messages(
        kernel_, children.size() / 2,
        [&](std::size_t i) {
          pair = sorted_pair(children[2 * i], children[2 * i + 1]);
          return bytes_of_digests(pair);
        },
        parents);
  }

 private:
  static std::array<Digest, 2> sorted_pair(const Digest& left, const Digest& right) {
    // A branch here would be mispredicted every other time.
    const std::array both{&left, &right};
    const std::size_t lower = is_lower(right, left) ? 1 : 0;
    return {*both[lower], *both[1 - lower]};
  }

  LeafHashes leaf_hashes_;
  const Kernel& kernel_;
};

template <LeafHashes kLeafHashes>
class Method final : public HashMethod {
 public:
  [[nodiscard]] const Hasher& fastest() const override {
    static const KernelHasher hasher(kLeafHashes, *supported_kernels().back());
    return hasher;
  }
  [[nodiscard]] const Hasher& plain() const override { return plain_hasher(kLeafHashes); }

  [[nodiscard]] std::vector<KernelInfo> kernels() const override {
    std::vector<KernelInfo> all;
    for (const Kernel* kernel : supported_kernels()) all.push_back({kernel->name, kernel->lanes});
    return all;
  }
  [[nodiscard]] KernelInfo batch_kernel() const override { return kernels().back(); }

  [[nodiscard]] std::unique_ptr<Hasher> on_kernel(std::string_view name) const override {
    for (const Kernel* kernel : supported_kernels()) {
      if (kernel->name == name) return make_hasher(kLeafHashes, *kernel);
    }
    return nullptr;
  }

  [[nodiscard]] std::size_t compressions_per_leaf(std::size_t record_size) const override {
    return record_size / kRate + static_cast<std::size_t>(kLeafHashes);
  }
  [[nodiscard]] std::size_t compressions_per_node() const override { return 1; }
};

}  // namespace

const HashMethod& method(LeafHashes leaf_hashes) {
  static const Method<LeafHashes::one> one;
  static const Method<LeafHashes::two> two;
  if (leaf_hashes == LeafHashes::one) return one;
  return two;
}

std::unique_ptr<Hasher> make_hasher(LeafHashes leaf_hashes, const Kernel& kernel) {
  return std::make_unique<KernelHasher>(leaf_hashes, kernel);
}

}  // namespace vkmr::keccak
