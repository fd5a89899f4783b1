// Holds every engine, kernel and reduction to the reference engine.

#include <gmock/gmock.h>

#include <map>

#include "base/base64.hpp"
#include "base/format.hpp"
#include "base/hex.hpp"
#include "dispatch/select_engine.hpp"
#include "engines/samples.hpp"
#include "proof/capture.hpp"
#include "proof/record_search.hpp"
#include "proof/whole_tree.hpp"
#include "reference/reference_engine.hpp"
#include "sha256/schemes.hpp"

namespace vkmr::test {
namespace {

constexpr std::size_t kBatch = 4096;
constexpr std::size_t kSlice = 256;
constexpr std::size_t kLongestDeviceLine = 16384;

struct Subject {
  std::string device;
  SchemeId scheme;
  std::optional<Reduction> reduction;
};

std::string name_of(const Subject& subject) {
  std::string name = formatted("{}_{}", subject.device, scheme_name(subject.scheme));
  if (subject.reduction) name += subject.reduction == Reduction::plain ? "_plain" : "_subgroup";
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ':' || c == '-'; }, '_');
  return name;
}

void PrintTo(const Subject& subject, std::ostream* out) { *out << name_of(subject); }

std::vector<Subject> all_subjects() {
  std::vector<Subject> subjects;
  for (const SchemeId scheme : kSchemeIds) {
    subjects.push_back({"cpu", scheme});
    for (const sha256::Kernel* kernel : sha256::supported_kernels()) {
      subjects.push_back({formatted("cpu:{}", kernel->name), scheme});
    }
    subjects.push_back({"vulkan", scheme, Reduction::subgroup});
    subjects.push_back({"vulkan", scheme, Reduction::plain});
  }
  return subjects;
}

/// Software drivers take seconds to open an engine, and the reference is slow, so both are kept.
/// Reusing an engine also shows that one run leaves nothing behind for the next.
class Conformance : public ::testing::TestWithParam<Subject> {
 public:
  static void TearDownTestSuite() { engines().clear(); }

 protected:
  enum class Sizes { small, usual };

  static Engine& engine(Sizes sizes = Sizes::small) {
    auto& kept = engines()[{name_of(GetParam()), sizes}];
    Tuning tuning{.reduction = GetParam().reduction};
    if (sizes == Sizes::small) {
      tuning = {kSlice, kBatch, 3, GetParam().reduction, /*times_stages=*/false};
    }
    if (!kept) kept = select_engine({.device = GetParam().device, .tuning = tuning}, scheme());
    return *kept;
  }

  static SchemeId scheme() { return GetParam().scheme; }

  static ::testing::AssertionResult agrees(const std::string& bytes, const Job& job = {},
                                           Sizes sizes = Sizes::small) {
    const Result found = run_engine(engine(sizes), scheme(), bytes, job);
    const Result& expected = reference_result(bytes, job);
    if (found == expected) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "found " << found << "; expected " << expected;
  }

  /// From a file and from a pipe, whose batches end at different places.
  static ::testing::AssertionResult always_agrees(const std::string& bytes,
                                                  const InputFormat& format,
                                                  Sizes sizes = Sizes::small) {
    auto from_file = agrees(bytes, {format, Arrival::as_file}, sizes);
    return from_file ? agrees(bytes, {format, Arrival::as_pipe}, sizes) : from_file;
  }

 private:
  static std::map<std::pair<std::string, Sizes>, std::unique_ptr<Engine>>& engines() {
    static std::map<std::pair<std::string, Sizes>, std::unique_ptr<Engine>> kept;
    return kept;
  }

  static const Result& reference_result(const std::string& bytes, const Job& job) {
    static std::map<std::string, Result> kept;
    const InputFormat& format = job.format;
    const std::string key = formatted(
        "{} {} {} {} {} {} {} {}", format_digest(sha256::hash(bytes_of(bytes))),
        scheme_name(scheme()), static_cast<int>(format.encoding), format.exact,
        format.nul_separated, format.header_lines, format.chunk_size.value_or(0), job.first_index);
    if (!kept.contains(key)) kept[key] = run_reference(scheme(), bytes, job);
    return kept[key];
  }
};

TEST_P(Conformance, EveryCount) {
  std::string text;
  ASSERT_TRUE(agrees(text));
  for (const std::string& record : random_records(600)) {
    text += record + "\n";
    ASSERT_TRUE(agrees(text));
  }
}

TEST_P(Conformance, ReportsAllThatItHasHashed) {
  const std::string text = lines_of(random_records(9000)) + random_record(3 * kBatch, 1) + "\n\n";
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    const auto input = input_of(text, {}, arrival);
    CompactRange tree(sha256::scheme(scheme()));
    engine().run(*input, tree, nullptr);
    EXPECT_EQ(input->bytes_hashed(), text.size());
  }
}

TEST_P(Conformance, EveryLengthAtEveryAlignment) {
  std::string text;
  for (std::size_t size = 0; size <= 300; ++size) {
    // A line of odd length after each turns through the 16 alignments.
    for (std::size_t copy = 0; copy < 16; ++copy) {
      text += random_record(size, size * 16 + copy) + (size % 2 == 0 ? "\n" : "\n\n");
    }
  }
  EXPECT_TRUE(agrees(text));
  EXPECT_TRUE(agrees(text, {{.exact = true}}, Sizes::usual));
}

TEST_P(Conformance, CountsAroundSliceBorders) {
  for (const std::size_t count :
       {3 * kSlice - 1, 3 * kSlice, 4 * kSlice, 4 * kSlice + 1, 17 * kSlice}) {
    EXPECT_TRUE(agrees(lines_of(random_records(count, 3)))) << count;
  }
}

TEST_P(Conformance, ShardsThatStartAnywhere) {
  const std::string text = lines_of(random_records(700));
  for (const std::uint64_t first :
       {1ULL, 7ULL, 8ULL, 100ULL, 255ULL, 256ULL, (1ULL << 32) - 300, (1ULL << 62) + 5}) {
    EXPECT_TRUE(agrees(text, {.first_index = first})) << first;
    EXPECT_TRUE(agrees(text, {.first_index = first}, Sizes::usual)) << first;
    EXPECT_TRUE(agrees("a\nb\nc\n", {.first_index = first})) << first;
  }
}

TEST_P(Conformance, LineEndsOnBatchBorders) {
  for (const char* ends : {"\n", "\r\n", "\n\n\r\n\r\r\n", "\r"}) {
    for (std::size_t size = kBatch - 9; size <= kBatch + 1; ++size) {
      const std::string text = "a\n" + random_record(size - 2, size) + ends;
      ASSERT_TRUE(always_agrees(text, {})) << size;
      ASSERT_TRUE(always_agrees(text + "b\n", {})) << size;
      ASSERT_TRUE(agrees(text + "b", {{.exact = true}})) << size;
    }
  }
}

TEST_P(Conformance, LineEndsEverywhere) {
  using namespace std::string_view_literals;
  for (const std::string_view alphabet : {"\n\r"sv, "\n\ra\0"sv, "\n\raaaa\x8a\x0b\x0c\x8d\0"sv}) {
    std::string text = random_record(20000, alphabet.size());
    for (char& byte : text) byte = alphabet[static_cast<std::uint8_t>(byte) % alphabet.size()];
    for (const InputFormat& format : {InputFormat{},
                                      {.exact = true},
                                      {.nul_separated = true},
                                      {.exact = true, .nul_separated = true},
                                      {.header_lines = 3}}) {
      EXPECT_TRUE(always_agrees(text, format));
      EXPECT_TRUE(agrees(text, {format}, Sizes::usual));
    }
  }
}

TEST_P(Conformance, NothingButLineEnds) {
  const std::string blank(3 * kBatch, '\n');
  EXPECT_TRUE(always_agrees(blank, {}));
  EXPECT_TRUE(always_agrees(blank + "a", {}));
  EXPECT_TRUE(agrees(blank, {{.exact = true}}));
  EXPECT_TRUE(agrees(blank, {{.encoding = Encoding::hex, .exact = true}}));
}

TEST_P(Conformance, LinesAroundTheLongestThatADeviceTakes) {
  std::string text;
  for (std::size_t size = kLongestDeviceLine - 2; size <= kLongestDeviceLine + 2; ++size) {
    text += random_record(size, 1) + "\n" + random_record(size, 2) + "\r\na\n";
  }
  EXPECT_TRUE(always_agrees(text, {}, Sizes::usual));
  EXPECT_TRUE(agrees(text, {{.exact = true}}, Sizes::usual));
}

TEST_P(Conformance, MegabyteRecordsAmongShortOnes) {
  static const std::string text = [] {
    std::vector<std::string> records = random_records(1000, 100);
    records[0] = random_record(kMiB, 1);
    records[500] = random_record(200000, 2);
    records[501] = records[999] = random_record(kMiB + 55, 3);
    return lines_of(records, "\r\n");
  }();
  EXPECT_TRUE(always_agrees(text, {}, Sizes::usual));
  EXPECT_TRUE(always_agrees(text, {}));
}

TEST_P(Conformance, ManyRecordsAtUsualSizes) {
  static const std::string text = lines_of(random_records(150000, 12));
  EXPECT_TRUE(always_agrees(text, {}, Sizes::usual));
}

TEST_P(Conformance, InputThatArrivesInDrips) {
  // Only what follows the first 64 KiB is read as it arrives.
  const std::string text =
      lines_of(random_records(1500, 100), "\r\n") + random_record(9000, 1) + "\r\n";
  EXPECT_TRUE(agrees(text, {.arrival = Arrival::in_drips}));

  std::string utf16 = "\xff\xfe";
  for (const char byte : text) utf16 += {byte, '\0'};
  EXPECT_TRUE(agrees(utf16, {.arrival = Arrival::in_drips}));
  EXPECT_TRUE(agrees(utf16));
}

TEST_P(Conformance, Chunks) {
  const std::string bytes = random_record(3 * kLongestDeviceLine + 5, 1) + "\r\n\n";
  for (const std::size_t size : {std::size_t{7}, std::size_t{64}, kBatch - 1, kBatch, kBatch + 1,
                                 kLongestDeviceLine, kLongestDeviceLine + 1, bytes.size()}) {
    EXPECT_TRUE(always_agrees(bytes, {.chunk_size = size})) << size;
    EXPECT_TRUE(agrees(bytes, {{.chunk_size = size}}, Sizes::usual)) << size;
  }
  EXPECT_TRUE(agrees(bytes.substr(0, 5000), {{.chunk_size = 1}}));
}

std::string encoded_lines(Encoding encoding, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t size = i == 40 ? kLongestDeviceLine + 1 : i % 90;
    std::string bytes = random_record(holds_leaves(encoding) ? sizeof(Digest) : size, i);
    if (holds_transactions(encoding)) bytes = transaction(i, i % 2 == 0, size).wire;
    if (encoding == Encoding::base64) {
      text += to_base64(bytes_of(bytes));
    } else {
      text += (i % 5 == 0 ? " 0x" : "") + to_hex(bytes_of(bytes));
    }
    text += i % 7 == 0 ? " \r\n \n" : "\n";
  }
  return text;
}

TEST_P(Conformance, EveryEncoding) {
  for (const auto& [name, encoding] : kEncodingNames) {
    const std::string text = encoded_lines(encoding, 300);
    ASSERT_EQ(run_reference(scheme(), text.substr(0, text.find('\n', 999)), {{encoding}}).error,
              "");
    EXPECT_TRUE(always_agrees(text, {encoding})) << name;
    EXPECT_TRUE(agrees(text, {{encoding}}, Sizes::usual)) << name;
    EXPECT_TRUE(agrees(text, {{.encoding = encoding, .exact = true}})) << name;
  }
}

TEST_P(Conformance, TheFirstBadLineIsReported) {
  const std::string good = encoded_lines(Encoding::hash, 400);
  for (const std::size_t at : {std::size_t{5}, kBatch - 1, kBatch, kBatch + 1, 5 * kBatch + 7}) {
    std::string text = good + "zz";
    text[at] = 'g';
    text[at + kBatch] = 'h';
    ASSERT_NE(run_reference(scheme(), text, {{Encoding::hash}}).error, "");
    EXPECT_TRUE(always_agrees(text, {Encoding::hash})) << at;
    EXPECT_TRUE(always_agrees(text, {.encoding = Encoding::hex, .header_lines = 1})) << at;
  }
  EXPECT_TRUE(agrees(good, {{Encoding::hash}}));
}

TEST_P(Conformance, EqualSiblingsOnEveryLevel) {
  const std::vector<std::string> distinct = random_records(5 * kSlice - 3, 3);
  const auto with_copy = [&](std::size_t from, std::size_t width) {
    std::vector<std::string> records = distinct;
    for (std::size_t i = from; i < from + width; ++i) records[i + width] = records[i];
    return lines_of(records);
  };
  for (std::size_t width = 1; width <= 2 * kSlice; width *= 2) {
    const std::size_t left = 4 * kSlice - 2 * width;
    const bool matters = scheme() == SchemeId::bitcoin;
    for (const Sizes sizes : {Sizes::small, Sizes::usual}) {
      EXPECT_EQ(run_engine(engine(sizes), scheme(), with_copy(left, width)).mutated, matters)
          << width;
      // Equal neighbours that are not siblings do no harm.
      if (left > 0) {
        EXPECT_FALSE(run_engine(engine(sizes), scheme(), with_copy(left - width, width)).mutated);
      }
    }
  }
}

TEST_P(Conformance, RepeatedTailsOnEveryLevel) {
  const auto tail_of = [&](const std::vector<std::string>& records, Sizes sizes) {
    return run_engine(engine(sizes), scheme(), lines_of(records)).tail;
  };
  const auto expected = scheme() == SchemeId::bitcoin ? RepeatedTail::yes : RepeatedTail::no;
  for (std::size_t width = 1; width <= 2 * kSlice; width *= 2) {
    for (const std::size_t size : {4 * width, 6 * width, 8 * kSlice}) {
      std::vector<std::string> records = random_records(size, 3);
      for (std::size_t i = size - width; i < size; ++i) records[i] = records[i - width];
      EXPECT_EQ(tail_of(records, Sizes::small), expected) << width << " of " << size;
      EXPECT_EQ(tail_of(records, Sizes::usual), expected) << width << " of " << size;
      records.back() = "another";
      records[1] = records[0];
      EXPECT_EQ(tail_of(records, Sizes::small), RepeatedTail::no) << width << " of " << size;
    }
  }
}

std::vector<std::vector<Digest>> paths_from(Engine& engine, SchemeId scheme,
                                            const std::string& text, Prover& prover) {
  CompactRange tree(sha256::scheme(scheme));
  engine.run(*input_of(text), tree, &prover);
  std::vector<std::vector<Digest>> paths;
  prover.prove(tree, [&](const InclusionProof& proof) { paths.push_back(proof.path); });
  return paths;
}

TEST_P(Conformance, ProofsAcrossSliceBorders) {
  std::vector<std::string> records = random_records(5 * kSlice + 37);
  records[300] = records[1290] = records[2];
  const std::string text = lines_of(records);
  const CompactRange start(sha256::scheme(scheme()));
  const std::vector<std::uint64_t> indexes{0, 255, 256, 257, 700, 1279, 1280, 1311, 1312, 1316};
  const auto reference = make_reference_engine(scheme());

  const auto expect_same = [&](const auto& make_prover, std::size_t count) {
    const auto expected = paths_from(*reference, scheme(), text, *make_prover());
    ASSERT_EQ(expected.size(), count);
    EXPECT_EQ(paths_from(engine(), scheme(), text, *make_prover()), expected);
    EXPECT_EQ(paths_from(engine(Sizes::usual), scheme(), text, *make_prover()), expected);
  };
  expect_same([&] { return std::make_unique<PathCapture>(start, indexes); }, indexes.size());
  const Digest sought = start.scheme().leaf(bytes_of(records[2]));
  expect_same([&] { return std::make_unique<RecordSearch>(start, sought); }, 3);
  expect_same([&] { return std::make_unique<WholeTree>(start); }, records.size());
}

TEST_P(Conformance, EveryProofOfSmallTrees) {
  const CompactRange start(sha256::scheme(scheme()));
  const auto reference = make_reference_engine(scheme());
  const auto tiny_slices = select_engine(
      {.device = GetParam().device, .tuning = {16, 64, 2, GetParam().reduction, true}}, scheme());
  std::string text;
  std::vector<std::uint64_t> indexes;
  for (const std::string& record : random_records(70, 4)) {
    text += record + "\n";
    indexes.push_back(indexes.size());
    PathCapture expected(start, indexes);
    PathCapture found(start, indexes);
    ASSERT_EQ(paths_from(*tiny_slices, scheme(), text, found),
              paths_from(*reference, scheme(), text, expected));
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Conformance, ::testing::ValuesIn(all_subjects()),
                         [](const auto& test) { return name_of(test.param); });

}  // namespace
}  // namespace vkmr::test
