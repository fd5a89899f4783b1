#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "base/error.hpp"
#include "fenced.hpp"
#include "hash/digest_list.hpp"
#include "hash/keccak/hasher.hpp"
#include "support/oracle.hpp"

namespace vkmr::test {
namespace {

/// Every kernel, and the plain version.
void for_each_keccak_hasher(const std::function<void(SchemeId, const Hasher&)>& check) {
  for (const SchemeId id : kKeccakSchemes) {
    const HashMethod& method = scheme_of(id).hashes;
    check(id, method.plain());
    for (const KernelInfo& kernel : method.kernels()) {
      SCOPED_TRACE(kernel.name);
      check(id, *method.on_kernel(kernel.name));
    }
  }
}

TEST(Keccak, TheOracleGivesPublishedValues) {
  EXPECT_EQ(format_digest(oracle::keccak256("")),
            "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
  // NIST's example for SHA3-256 of two blocks.
  EXPECT_EQ(format_digest(oracle::keccak256(std::string(200, '\xa3'), 6)),
            "79f38adec5c20307a98ef76e8324afbfd46cfd81b22e3973c65fa1bd9de31787");
}

TEST(Keccak, HashesEveryLengthInBatchesAndInPieces) {
  std::vector<Extent> records;
  std::uint32_t end = kRecordMargin;
  // Neighbours differ in their number of blocks.
  for (std::uint32_t i = 0; i < 421; ++i, end = records.back().end)
    records.push_back({end, end + i * 100 % 421});
  const Fenced buffer(end + kRecordMargin, Fenced::Side::back);
  for_each_keccak_hasher([&](SchemeId id, const Hasher& hasher) {
    std::vector<Digest> leaves(records.size());
    hasher.hash_leaves(buffer.bytes().data(), records, leaves.data());
    for (std::size_t i = 0; i < records.size(); ++i) {
      const Bytes record = buffer.bytes().subspan(records[i].begin, records[i].size());
      ASSERT_EQ(leaves[i], oracle::leaf(id, text_of(record))) << record.size();
      const auto stream = hasher.start_leaf();
      stream->update(record.first(record.size() / 3));
      stream->update(record.subspan(record.size() / 3));
      ASSERT_EQ(stream->finish(), leaves[i]) << record.size();
    }
  });
}

TEST(Keccak, HashesEveryCountOfPairsInPlace) {
  for_each_keccak_hasher([](SchemeId id, const Hasher& hasher) {
    for (std::size_t count = 1; count < 20; ++count) {
      const Fenced buffer(2 * count * sizeof(Digest), Fenced::Side::back);
      const std::span nodes(reinterpret_cast<Digest*>(buffer.bytes().data()), 2 * count);
      std::vector<Digest> expected(nodes.begin(), nodes.end());
      for (std::size_t i = 0; i < count; ++i)
        expected[i] = oracle::node(id, nodes[2 * i], nodes[2 * i + 1]);
      ASSERT_EQ(hasher.node(nodes[1], nodes[0]), expected[0]);
      hasher.hash_pairs(nodes, nodes.data());
      ASSERT_TRUE(std::equal(nodes.begin(), nodes.end(), expected.begin())) << count;
    }
  });
}

TEST(Keccak, RefusesAKernelThatComputesWrongly) {
  const keccak::Kernel wrong{"wrong", 1, [](std::uint64_t* state) {
                               keccak::kPortable.permute(state);
                               state[20] ^= 1;
                             }};
  EXPECT_THROW(keccak::make_hasher(keccak::LeafHashes::one, wrong), DeviceError);
}

TEST(DigestList, SortsDigestsWithLongCommonStarts) {
  std::mt19937 random(1);
  DigestList list;
  for (int i = 0; i < 20000; ++i) {
    Digest digest{};
    for (int change = 0; change < 3; ++change)
      digest[random() % 32] = static_cast<std::uint8_t>(random() % 3 * 127);
    list.push_back(i % 9 == 0 ? Digest{} : digest);
  }
  std::vector<Digest> expected(list.all().begin(), list.all().end());
  std::sort(expected.begin(), expected.end());
  sort_digests(list.all());
  EXPECT_TRUE(std::equal(expected.begin(), expected.end(), list.all().begin()));
}

}  // namespace
}  // namespace vkmr::test
