#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <sstream>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "fenced.hpp"
#include "hash/sha256/hasher.hpp"
#include "hash/sha256/length_order.hpp"
#include "hash/sha256/stream.hpp"
#include "support/oracle.hpp"
#include "support/shell.hpp"
#include "support/vectors.hpp"

namespace vkmr::test {
namespace {

using sha256::Construction;
using sha256::Kernel;
using Sizes = std::vector<std::size_t>;

constexpr std::array kSides{Fenced::Side::front, Fenced::Side::back};

Sizes random_sizes(std::size_t count, std::size_t most) {
  std::minstd_rand random(static_cast<std::uint32_t>(count + most));
  Sizes sizes(count);
  for (std::size_t& size : sizes) size = random() % (most + 1);
  return sizes;
}

/// Records that touch each other, from the end of the margin on.
std::vector<Extent> lay_out(const Sizes& sizes) {
  std::vector<Extent> records;
  std::uint32_t end = kRecordMargin;
  for (const std::size_t size : sizes) {
    records.push_back({end, static_cast<std::uint32_t>(end + size)});
    end = records.back().end;
  }
  return records;
}

/// A null kernel stands for the automatic choice.
struct Choice {
  SchemeId id;
  const Kernel* kernel;
};

std::vector<Choice> every_choice() {
  std::vector<Choice> choices;
  for (const SchemeId id : kSha256Schemes) {
    choices.push_back({id, nullptr});
    for (const Kernel* kernel : sha256::supported_kernels()) choices.push_back({id, kernel});
  }
  return choices;
}

std::string choice_name(const testing::TestParamInfo<Choice>& info) {
  const auto [id, kernel] = info.param;
  std::string name = formatted("{}_{}", kernel ? kernel->name : "fastest", scheme_name(id));
  std::erase(name, '-');
  return name;
}

class Kernels : public testing::TestWithParam<Choice> {
 protected:
  /// Through the hasher, and straight through the kernel with the records left unordered.
  void expect_leaves(const Sizes& sizes, Fenced::Side side = Fenced::Side::back) const {
    const std::vector<Extent> records = lay_out(sizes);
    const Fenced buffer(std::accumulate(sizes.begin(), sizes.end(), 2 * kRecordMargin), side);
    buffer.forbid_writing();
    std::vector<Digest> expected;
    expected.reserve(records.size() + 1);
    for (const Extent& record : records) {
      expected.push_back(
          oracle::leaf(id_, text_of(buffer.bytes().subspan(record.begin, record.size()))));
    }
    expected.emplace_back();  // Nothing is written after the last leaf.

    std::vector<Digest> leaves(expected.size());
    hasher_.hash_leaves(buffer.bytes().data(), records, leaves.data());
    EXPECT_TRUE(leaves == expected) << testing::PrintToString(sizes);

    std::vector<std::uint32_t> order(records.size());
    std::iota(order.rbegin(), order.rend(), 0U);
    leaves.assign(expected.size(), {});
    functions_.leaves(buffer.bytes().data(), records.data(), order.data(), order.size(),
                      leaves.data());
    EXPECT_TRUE(leaves == expected) << "unordered " << testing::PrintToString(sizes);
  }

  void expect_pairs(std::size_t count, Fenced::Side side) const {
    const Fenced buffer(2 * count * sizeof(Digest), side);
    const std::span children(reinterpret_cast<Digest*>(buffer.bytes().data()), 2 * count);
    std::vector<Digest> expected;
    for (std::size_t i = 0; i < count; ++i) {
      expected.push_back(oracle::node(id_, children[2 * i], children[2 * i + 1]));
    }
    expected.emplace_back();
    std::vector<Digest> parents(expected.size());
    functions_.pairs(children.data(), count, parents.data());
    EXPECT_TRUE(parents == expected) << count << " pairs";

    expected.pop_back();
    const auto untouched = children.subspan(count);
    expected.insert(expected.end(), untouched.begin(), untouched.end());
    hasher_.hash_pairs(children, children.data());
    EXPECT_TRUE(std::equal(children.begin(), children.end(), expected.begin()))
        << count << " pairs in place";
  }

  const SchemeId id_ = GetParam().id;
  const Kernel* const kernel_ = GetParam().kernel;
  const std::unique_ptr<Hasher> forced_ =
      kernel_ ? scheme_of(id_).hashes.on_kernel(kernel_->name) : nullptr;
  const Hasher& hasher_ = kernel_ ? *forced_ : scheme_of(id_).hasher();
  const sha256::BatchFunctions& functions_ =
      (kernel_ ? *kernel_ : sha256::fastest_batch_kernel())
          .functions(id_ == SchemeId::bitcoin ? Construction::doubled : Construction::prefixed);
};

INSTANTIATE_TEST_SUITE_P(Supported, Kernels, testing::ValuesIn(every_choice()), choice_name);

TEST_P(Kernels, HashEveryLengthInEveryLane) {
  for (std::size_t size = 0; size <= 300; ++size) expect_leaves(Sizes(17, size), kSides[size % 2]);
}

TEST_P(Kernels, HashGroupsOfNearlyOneLength) {
  for (std::size_t size = 0; size <= 200; ++size) {
    Sizes sizes(2 * hasher_.lanes(), size);
    sizes[size % hasher_.lanes()] += 1;
    expect_leaves(sizes);
  }
}

TEST_P(Kernels, HashEveryCountOfMixedLengths) {
  for (std::size_t count = 0; count <= 50; ++count) expect_leaves(random_sizes(count, 300));
}

TEST_P(Kernels, HashMoreRecordsThanAreOrderedAtOnce) {
  expect_leaves(random_sizes(sha256::kOrderedRecords, 126));
  expect_leaves(random_sizes(2 * sha256::kOrderedRecords + 1, 126));
}

TEST_P(Kernels, HashLongRecords) {
  expect_leaves(Sizes(35, 4 * kKiB));
  expect_leaves(random_sizes(70, 5000));
  Sizes mostly_short = random_sizes(40, 126);
  mostly_short[7] = 128 * kKiB + 1;
  expect_leaves(mostly_short);
}

TEST_P(Kernels, KeepLanesThatHaveEndedWithinTheMargin) {
  for (const Fenced::Side side : kSides) {
    expect_leaves({0, 2000, 0}, side);
    expect_leaves({56, 2000, 56}, side);
  }
}

TEST_P(Kernels, HashEveryCountOfPairs) {
  for (const Fenced::Side side : kSides) {
    for (std::size_t count = 0; count <= 50; ++count) expect_pairs(count, side);
    expect_pairs(1001, side);
  }
}

TEST_P(Kernels, HashOneNode) {
  const Digest left = oracle::sha256("left");
  const Digest right = oracle::sha256("right");
  EXPECT_EQ(hasher_.node(left, right), oracle::node(id_, left, right));
}

TEST_P(Kernels, StreamEveryLengthInOddPieces) {
  for (std::size_t size = 0; size <= 300; ++size) {
    const Fenced record(size, kSides[size % 2]);
    const Digest expected = oracle::leaf(id_, text_of(record.bytes()));
    EXPECT_EQ(hasher_.leaf(record.bytes()), expected) << size;

    const auto stream = hasher_.start_leaf();
    Bytes rest = record.bytes();
    for (const std::size_t wanted : random_sizes(8, size / 2)) {
      const std::size_t piece = std::min(wanted, rest.size());
      stream->update(rest.first(piece));
      rest = rest.subspan(piece);
    }
    stream->update(rest);
    EXPECT_EQ(stream->finish(), expected) << size << " in pieces";
  }
}

TEST_P(Kernels, StreamRecordsSideBySide) {
  for (std::size_t count = 1; count <= hasher_.lanes(); ++count) {
    const Sizes piece_sizes = random_sizes(count % 7, 400);
    const std::size_t size =
        std::accumulate(piece_sizes.begin(), piece_sizes.end(), std::size_t{0});
    const Fenced records(count * size, kSides[count % 2]);
    std::vector<Bytes> pieces;
    std::size_t turn = 0;
    std::size_t done = 0;
    const auto next_pieces = [&]() -> std::span<const Bytes> {
      if (turn == piece_sizes.size()) return {};
      pieces.clear();
      for (std::size_t i = 0; i < count; ++i)
        pieces.emplace_back(records.bytes().subspan(i * size + done, piece_sizes[turn]));
      done += piece_sizes[turn++];
      return pieces;
    };
    std::vector<Digest> leaves(count);
    hasher_.hash_long_leaves(next_pieces, leaves);
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_EQ(leaves[i], oracle::leaf(id_, text_of(records.bytes().subspan(i * size, size))))
          << i << " of " << count;
    }
  }
}

TEST_P(Kernels, AgreeWithNist) {
  VKMR_SKIP_WITHOUT_VECTORS();
  for (const Vector& vector : vectors_of_kind("sha256-rsp")) {
    std::istringstream file(read_file(vector.input));
    std::size_t messages = 0;
    std::vector<std::uint8_t> message;
    std::size_t bits = 0;
    for (std::string word, equals, value; file >> word;) {
      if (word == "Len") file >> equals >> bits;
      if (word == "Msg" && file >> equals >> value) message = from_hex(value);
      if (word != "MD" || !(file >> equals >> value)) continue;
      ++messages;
      message.resize(bits / 8);
      const Digest published = parse_digest(value);
      EXPECT_EQ(sha256::hash(message), published);

      const Digest expected = id_ == SchemeId::bitcoin ? oracle::sha256(text_of(published))
                                                       : oracle::leaf(id_, text_of(message));
      const Extent record = lay_out({message.size()}).front();
      message.insert(message.begin(), kRecordMargin, 0xff);
      message.insert(message.end(), kRecordMargin, 0xff);
      const std::uint32_t index = 0;
      Digest leaf{};
      functions_.leaves(message.data(), &record, &index, 1, &leaf);
      EXPECT_EQ(leaf, expected) << bits << " bits";
    }
    EXPECT_EQ(std::to_string(messages), vector.count);
  }
}

TEST(Sha256, HashesEveryLength) {
  for (std::string message; message.size() <= 200; message += static_cast<char>(message.size())) {
    EXPECT_EQ(sha256::hash(bytes_of(message)), oracle::sha256(message)) << message.size();
  }
}

TEST(Sha256, OrdersRecordsOfAnyLengthLongestFirst) {
  const std::vector<Extent> records{{0, 54}, {0, UINT32_MAX}, {0, 55},
                                    {0, 0},  {0, 4000},       {0, 5000}};
  std::vector<std::uint32_t> order(records.size());
  const std::uint64_t blocks = sha256::order_by_length(records, 1, order.data());
  EXPECT_THAT(order, testing::ElementsAre(1, 5, 4, 2, 0, 3));
  EXPECT_EQ(blocks, 1 + ((1 << 26) + 1) + 2 + 1 + 63 + 79);
}

/// The portable kernel under another name, for a test to change.
Kernel imitation() {
  Kernel kernel = sha256::kPortable;
  kernel.name = "imitation";
  return kernel;
}

TEST(Sha256, SendsALoneLongRecordToTheStream) {
  static std::size_t records_in_lanes = 0;
  Kernel kernel = imitation();
  kernel.lanes = 16;
  kernel.streams = [](sha256::State* states, const std::uint8_t* const* blocks, std::size_t count) {
    for (std::size_t lane = 0; lane < 16; ++lane)
      sha256::kPortable.stream(states[lane], blocks[lane], count);
  };
  kernel.constructions[0].leaves = [](auto buffer, auto records, auto order, std::size_t count,
                                      auto leaves) {
    records_in_lanes += count;
    sha256::kPortable.constructions[0].leaves(buffer, records, order, count, leaves);
  };
  const auto hasher = sha256::make_hasher(Construction::doubled, kernel);
  Sizes sizes(32, 1000);
  sizes.push_back(100'000);
  sizes.resize(50, 8);
  const std::vector<Extent> records = lay_out(sizes);
  const std::vector<std::uint8_t> buffer(records.back().end + kRecordMargin);
  std::vector<Digest> leaves(records.size());
  records_in_lanes = 0;
  hasher->hash_leaves(buffer.data(), records, leaves.data());
  EXPECT_EQ(records_in_lanes, records.size() - 1);
}

TEST(Sha256, PadsAStreamWithALengthBeyond32Bits) {
  static std::string length;
  Kernel kernel = imitation();
  kernel.stream = [](sha256::State&, const std::uint8_t* blocks, std::size_t count) {
    length = to_hex(Bytes(blocks, count * sha256::kBlockSize).last(8));
  };
  sha256::Stream stream(kernel);
  const std::vector<std::uint8_t> piece(kMiB + 1);
  for (int i = 0; i < 0x1001; ++i) stream.update(piece);
  stream.finish();
  EXPECT_EQ(length, formatted("{:016x}", std::uint64_t{8} * 0x1001 * piece.size()));
}

void expect_refused(Construction construction, const Kernel& kernel) {
  EXPECT_THAT([&] { sha256::make_hasher(construction, kernel); },
              testing::ThrowsMessage<DeviceError>(testing::HasSubstr("imitation CPU kernel")));
}

TEST(Sha256, RefusesAKernelThatComputesWrongly) {
  EXPECT_NO_THROW(sha256::make_hasher(Construction::doubled, imitation()));

  Kernel bad_leaves = imitation();
  bad_leaves.stream = nullptr;
  bad_leaves.constructions[1].leaves = bad_leaves.constructions[0].leaves;
  expect_refused(Construction::prefixed, bad_leaves);

  Kernel bad_last_lane = imitation();
  bad_last_lane.constructions[0].pairs = [](const Digest* children, std::size_t count,
                                            Digest* parents) {
    sha256::kPortable.constructions[0].pairs(children, count, parents);
    if (count >= 16) parents[15][31] ^= 1;
  };
  expect_refused(Construction::doubled, bad_last_lane);

  Kernel bad_stream = imitation();
  bad_stream.stream = [](sha256::State& state, const std::uint8_t* blocks, std::size_t) {
    sha256::kPortable.stream(state, blocks, 1);
  };
  expect_refused(Construction::doubled, bad_stream);

  Kernel bad_streams = imitation();
  bad_streams.streams = [](sha256::State*, const std::uint8_t* const*, std::size_t) {};
  expect_refused(Construction::doubled, bad_streams);
}

}  // namespace
}  // namespace vkmr::test
