// Holds every engine, kernel and reduction to the reference engine.

#include <gmock/gmock.h>

#include <cstring>
#include <map>
#include <thread>

#include "base/base64.hpp"
#include "base/format.hpp"
#include "base/hex.hpp"
#include "dataset/folder_records.hpp"
#include "dataset/verity_tree.hpp"
#include "engines/reference/reference_engine.hpp"
#include "engines/samples.hpp"
#include "hash/sha256/hasher.hpp"
#include "hash/sha256/stream.hpp"
#include "input/line_error.hpp"
#include "input/record_source.hpp"
#include "job/run/engine_pool.hpp"
#include "job/run/tree_builder.hpp"
#include "proof/capture.hpp"
#include "support/proofs.hpp"
#include "support/shell.hpp"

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
    for (const KernelInfo& kernel : scheme_of(scheme).hashes.kernels()) {
      subjects.push_back({formatted("cpu:{}", kernel.name), scheme});
    }
    subjects.push_back({"vulkan", scheme, Reduction::subgroup});
    // The nodes of the one are those of keccak, and the shaders of the other differ only in a hash.
    if (scheme != SchemeId::openzeppelin && scheme != SchemeId::bittorrent)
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
    if (!kept)
      kept = select_engine({.device = GetParam().device, .tuning = tuning}, scheme_of(scheme()));
    return *kept;
  }

  static SchemeId scheme() { return GetParam().scheme; }
  static bool has_proofs() { return !scheme_of(scheme()).blocks; }
  static CompactRange empty(std::uint64_t begin = 0) {
    return CompactRange(scheme_of(scheme()), begin);
  }
  static std::unique_ptr<Engine> plain() { return make_reference_engine(scheme_of(scheme())); }

  static ::testing::AssertionResult agrees(const std::string& bytes, const Job& job = {},
                                           Sizes sizes = Sizes::small) {
    const Result found = run_engine(engine(sizes), bytes, job);
    const Result& expected = reference_result(bytes, job);
    if (found == expected) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "found " << found << "; expected " << expected;
  }

  /// From a file and from a pipe, whose batches end at different places.
  static ::testing::AssertionResult always_agrees(const std::string& bytes, const Spec& format,
                                                  Sizes sizes = Sizes::small) {
    auto from_file = agrees(bytes, {format, Arrival::as_file}, sizes);
    return from_file ? agrees(bytes, {format, Arrival::as_pipe}, sizes) : from_file;
  }

  static const Result& reference_result(const std::string& bytes, const Job& job) {
    static std::map<std::string, Result> kept;
    const Spec& format = job.format;
    const std::string key = formatted(
        "{} {} {} {} {} {} {} {}", format_digest(sha256::hash(bytes_of(bytes))),
        scheme_name(scheme()), static_cast<int>(format.encoding), format.exact,
        format.nul_separated, format.header_lines, format.chunk_size.value_or(0), job.first_index);
    if (!kept.contains(key)) kept[key] = run_reference(scheme(), bytes, job);
    return kept[key];
  }

 private:
  static std::map<std::pair<std::string, Sizes>, std::unique_ptr<Engine>>& engines() {
    static std::map<std::pair<std::string, Sizes>, std::unique_ptr<Engine>> kept;
    return kept;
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

TEST_P(Conformance, HashesAsPeopleListThem) {
  const std::vector<Digest> leaves = oracle::leaves(scheme(), random_records(300));
  const std::array<std::string, 7> forms{"#",
                                         " \"0x#\", ",
                                         "'#';",
                                         "#  a name",
                                         "\\# *a\\nb",
                                         "SHA256 (" + std::string(2 * kBatch, 'x') + ") = #",
                                         std::string(2 * kBatch, ' ') + "#"};
  std::string lines;
  std::string array = "\n[";
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    std::string form = forms[i < 20 ? i % forms.size() : i % 5];
    lines += form.replace(form.find('#'), 1, format_digest(leaves[i])) + "\r\n";
    array += formatted("\"{}\"{}", format_digest(leaves[i]), i % 3 == 0 ? ",\n" : ",");
  }
  array.erase(array.rfind(','));
  const Spec format{.encoding = Encoding::hash};
  for (const std::string& text : {lines, array + "]"}) {
    EXPECT_EQ(run_engine(engine(), text, {format}).root,
              format_digest(oracle::root(scheme(), leaves)));
    EXPECT_TRUE(always_agrees(text, format));
  }
  EXPECT_NE(run_engine(engine(), array, {format}).error, "");
}

TEST_P(Conformance, GoesOnAfterSkippedRecords) {
  const std::vector<std::string> records = random_records(900, 2 * kBatch / 100);
  const std::string text = lines_of(records, "\r\n\n");
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    const auto source = source_of(text, arrival);
    ASSERT_EQ(source->skip_records(777), 777U);
    EXPECT_EQ(engine().run(*source, empty()).tree.root(),
              oracle::root(scheme(), std::vector(records.begin() + 777, records.end())));
  }
}

TEST_P(Conformance, ReportsAllThatItHasHashed) {
  const std::string text = lines_of(random_records(9000)) + random_record(3 * kBatch, 1) + "\n\n";
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    const auto source = source_of(text, arrival);
    engine().run(*source, empty());
    EXPECT_EQ(source->finished_bytes(), text.size());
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
    std::string without_nuls = text;
    std::replace(without_nuls.begin(), without_nuls.end(), '\0', '\1');
    for (const Spec& format : {Spec{},
                               {.exact = true},
                               {.nul_separated = true},
                               {.exact = true, .nul_separated = true},
                               {.header_lines = 3}}) {
      const std::string& bytes = format.forgiving() ? without_nuls : text;
      EXPECT_TRUE(always_agrees(bytes, format));
      EXPECT_TRUE(agrees(bytes, {format}, Sizes::usual));
    }
  }
}

TEST_P(Conformance, RefusesANulAnywhereInText) {
  // Short lines, a line that is too long for a device, and a last one without its end.
  const std::string text = lines_of(random_records(700)) +
                           random_record(kLongestDeviceLine + 9, 1) + "\n" +
                           lines_of(random_records(20)) + "last";
  std::vector<std::size_t> places{text.size() - kLongestDeviceLine, text.size() - 5,
                                  text.size() - 1};
  for (std::size_t at = 0; at < 64; ++at) places.push_back(kBatch - 32 + at);
  for (std::size_t at = 0; at < text.size(); at += 1999) places.push_back(at);
  for (const std::size_t at : places) {
    std::string bytes = text;
    bytes[at] = '\0';
    for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
      for (const Sizes sizes : {Sizes::small, Sizes::usual}) {
        ASSERT_THAT([&] { engine(sizes).run(*source_of(bytes, arrival), empty()); },
                    ::testing::ThrowsMessage<InputError>(std::string(nul_error().what())))
            << at;
      }
    }
  }
  // The NULs that refused batches have left in the buffers must not count.
  EXPECT_TRUE(always_agrees(text, {}));
  EXPECT_TRUE(always_agrees(text.substr(0, kBatch - 40), {}, Sizes::usual));
}

TEST_P(Conformance, RefusesANulFromAPipeThatFallsSilent) {
  // The NUL is in a whole batch, or in a line that is being streamed.
  const std::string lines = lines_of(random_records(100));
  for (const std::string& bytes :
       {formatted("{0}{1}{0}{0}{0}{0}", lines, '\0'), std::string(3 * kBatch, 'a') + '\0'}) {
    LineSource source(ByteInput(source_that_falls_silent(bytes_of(bytes))), {});
    EXPECT_THAT([&] { engine().run(source, empty()); },
                ::testing::ThrowsMessage<InputError>(std::string(nul_error().what())));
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

TEST_P(Conformance, ChunksTooLongForABatchToFillTheLanes) {
  const std::string bytes = random_record(50 * kBatch + 9, 2);
  for (const std::size_t size : {kBatch / 16 + 1, kBatch / 2 - 1, kBatch + 64}) {
    EXPECT_TRUE(agrees(bytes, {{.chunk_size = size}, Arrival::as_file, /*first_index=*/3})) << size;
  }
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

TEST_P(Conformance, ARawBlock) {
  std::string transactions;
  std::vector<std::string> records;
  for (std::size_t i = 0; i < 99; ++i) {
    records.push_back(transaction(i, false, i == 40 ? kLongestDeviceLine : i).wire);
    transactions += records.back();
  }
  const std::string block = std::string(36, '\2')
                                .append(text_of(oracle::root(SchemeId::bitcoin, records)))
                                .append(12, '\2') +
                            static_cast<char>(records.size()) + transactions;
  const Job job{{.encoding = Encoding::block}};
  EXPECT_EQ(run_engine(engine(), block, job).root, format_digest(oracle::root(scheme(), records)));
}

TEST_P(Conformance, EveryEncoding) {
  for (const std::string_view name : kEncodingNames) {
    const auto encoding = static_cast<Encoding>(position_among(kEncodingNames, name));
    if (encoding == Encoding::block) continue;
    const std::string text = encoded_lines(encoding, 300);
    ASSERT_EQ(
        run_reference(scheme(), text.substr(0, text.find('\n', 999)), {{.encoding = encoding}})
            .error,
        "");
    EXPECT_TRUE(always_agrees(text, {.encoding = encoding})) << name;
    EXPECT_TRUE(agrees(text, {{.encoding = encoding}}, Sizes::usual)) << name;
    EXPECT_TRUE(agrees(text, {{.encoding = encoding, .exact = true}})) << name;
  }
}

TEST_P(Conformance, TheFirstBadLineIsReported) {
  const std::string good = encoded_lines(Encoding::hash, 400);
  for (const std::size_t at : {std::size_t{5}, kBatch - 1, kBatch, kBatch + 1, 5 * kBatch + 7}) {
    std::string text = good + "zz";
    text[at] = 'g';
    text[at + kBatch] = 'h';
    ASSERT_NE(run_reference(scheme(), text, {{.encoding = Encoding::hash}}).error, "");
    EXPECT_TRUE(always_agrees(text, {.encoding = Encoding::hash})) << at;
    EXPECT_TRUE(always_agrees(text, {.encoding = Encoding::hex, .header_lines = 1})) << at;
  }
  EXPECT_TRUE(agrees(good, {{.encoding = Encoding::hash}}));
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
      EXPECT_EQ(run_engine(engine(sizes), with_copy(left, width)).mutated, matters) << width;
      // Equal neighbours that are not siblings do no harm.
      if (left > 0) {
        EXPECT_FALSE(run_engine(engine(sizes), with_copy(left - width, width)).mutated);
      }
    }
  }
}

TEST_P(Conformance, RepeatedTailsOnEveryLevel) {
  const auto tail_of = [&](const std::vector<std::string>& records, Sizes sizes) {
    return run_engine(engine(sizes), lines_of(records)).tail;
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

std::vector<std::vector<Digest>> paths_from(Engine& engine, const std::string& text,
                                            Capture& prover) {
  const CompactRange tree =
      engine.run(*source_of(text), CompactRange(engine.scheme()), {&prover}).tree;
  std::vector<std::vector<Digest>> paths;
  for_each_proof(prover, tree, [&](const InclusionProof& proof) { paths.push_back(proof.path); });
  return paths;
}

TEST_P(Conformance, ProofsAcrossSliceBorders) {
  if (!has_proofs()) return;
  std::vector<std::string> records = random_records(5 * kSlice + 37);
  records[300] = records[1290] = records[2];
  const std::string text = lines_of(records);
  const CompactRange start(scheme_of(scheme()));
  const std::vector<std::uint64_t> indexes{0, 255, 256, 257, 700, 1279, 1280, 1311, 1312, 1316};
  const auto reference = make_reference_engine(scheme_of(scheme()));

  const auto expect_same = [&](const auto& make_prover, std::size_t count) {
    const auto expected = paths_from(*reference, text, *make_prover());
    ASSERT_EQ(expected.size(), count);
    EXPECT_EQ(paths_from(engine(), text, *make_prover()), expected);
    EXPECT_EQ(paths_from(engine(Sizes::usual), text, *make_prover()), expected);
  };
  expect_same([&] { return std::make_unique<PathCapture>(start, indexes); }, indexes.size());
  const Digest sought = start.scheme().leaf(bytes_of(records[2]));
  expect_same([&] { return std::make_unique<RecordSearch>(start, SoughtLeaves{{sought}}); }, 3);
  expect_same([&] { return std::make_unique<WholeTree>(start); }, records.size());
}

TEST_P(Conformance, EveryProofOfSmallTrees) {
  if (!has_proofs()) return;
  const CompactRange start(scheme_of(scheme()));
  const auto reference = make_reference_engine(scheme_of(scheme()));
  const auto tiny_slices = select_engine(
      {.device = GetParam().device, .tuning = {16, 64, 2, GetParam().reduction, true}},
      scheme_of(scheme()));
  std::string text;
  std::vector<std::uint64_t> indexes;
  for (const std::string& record : random_records(70, 4)) {
    text += record + "\n";
    indexes.push_back(indexes.size());
    PathCapture expected(start, indexes);
    PathCapture found(start, indexes);
    ASSERT_EQ(paths_from(*tiny_slices, text, found), paths_from(*reference, text, expected));
  }
}

/// Keeps the levels that it is handed.
class KeptLevels final : public LevelSink {
 public:
  using LevelSink::LevelSink;

  void on_level(NodeId first, std::span<const Digest> shown) override {
    const MutexLock lock(mutex_);
    if (first.level == 0 && !shown.empty()) {
      EXPECT_EQ(first.index, next_leaf_.value_or(first.index));
      next_leaf_ = first.index + shown.size();
    }
    for (const Digest& node : shown) nodes[{first.level, first.index++}] = node;
  }

  std::map<std::pair<unsigned, std::uint64_t>, Digest> nodes;

 private:
  Mutex mutex_;
  std::optional<std::uint64_t> next_leaf_;
};

TEST_P(Conformance, HandsOverChosenLevels) {
  const std::string text = lines_of(random_records(9 * kSlice + 77, 4));
  for (const LevelSet levels : {LevelSet(0b1), LevelSet(0b10), LevelSet(0b1'0000'0001),
                                LevelSet(0b1110'1110'1100), ~LevelSet()}) {
    for (const std::uint64_t first : {0U, 333U}) {
      KeptLevels expected(levels);
      plain()->run(*source_of(text), empty(first), {&expected});
      ASSERT_GT(expected.nodes.size(), 500U);
      for (const Sizes sizes : {Sizes::small, Sizes::usual}) {
        KeptLevels found(levels);
        engine(sizes).run(*source_of(text), empty(first), {&found});
        EXPECT_TRUE(found.nodes == expected.nodes) << levels << " from " << first;
      }
    }
  }
}

/// Trees of every kind and of many sizes, with bad ones among them.
std::vector<std::pair<std::string, Job>> mixed_trees() {
  std::vector<std::pair<std::string, Job>> trees;
  for (const std::size_t count : {0U, 1U, 2U, 3U, 100U, 255U, 256U, 257U, 1500U, 9000U}) {
    std::vector<std::string> records = random_records(count, 6);
    const std::string text = lines_of(records, count % 2 == 0 ? "\n" : "\r\n\n");
    trees.push_back({text, {}});
    trees.push_back({text + '\0', {}});
    trees.push_back({text + "last", {{.exact = true}, Arrival::as_pipe, /*first_index=*/count}});
    trees.push_back({text, {{.chunk_size = 1 + count / 3}}});
    if (count > 1) records[count - 1] = records[count - 2];
    trees.push_back({lines_of(records), {}});
  }
  for (const Encoding encoding : {Encoding::hex, Encoding::hash}) {
    trees.push_back({encoded_lines(encoding, 300), {{.encoding = encoding}}});
    trees.push_back({encoded_lines(encoding, 300) + "zz", {{.encoding = encoding}}});
  }
  trees.push_back({"a\n" + random_record(kLongestDeviceLine + 1, 1) + "\nb\n", {}});
  trees.push_back({std::string(2 * kBatch, '\n') + "a\n", {}});
  return trees;
}

TEST_P(Conformance, ManyTreesSideBySide) {
  const auto trees = mixed_trees();
  for (const Sizes sizes : {Sizes::small, Sizes::usual}) {
    std::vector<Result> found;
    build_side_by_side(engine(sizes), trees.size(), [&](TreeTurn& turn, Engine& shared) {
      const auto& [bytes, job] = trees[turn.position()];
      turn.deliver([&found, result = run_engine(shared, bytes, job)] { found.push_back(result); });
    });
    ASSERT_EQ(found.size(), trees.size());
    for (std::size_t i = 0; i < trees.size(); ++i)
      EXPECT_EQ(found[i], reference_result(trees[i].first, trees[i].second)) << i;
    EXPECT_TRUE(agrees(trees[20].first, {}, sizes));
  }
}

/// Fails when it is first asked or shown anything.
class FailingSink final : public LevelSink {
 public:
  using LevelSink::LevelSink;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t, std::uint64_t) const override {
    throw InputError("full");
  }
  void on_level(NodeId, std::span<const Digest>) override { throw InputError("full"); }
};

TEST_P(Conformance, ManyTreesWithSinksOfTheirOwn) {
  const std::string text = lines_of(random_records(3 * kSlice + 77, 4));
  build_side_by_side(engine(), 16, [&](TreeTurn& turn, Engine& shared) {
    const std::size_t position = turn.position();
    const LevelSet levels(position % 2 == 0 ? 0b1U : 0b1'0010U);
    if (position % 5 < 2) {
      FailingSink failing(levels);
      EXPECT_THROW(shared.run(*source_of(text), empty(), {&failing}), InputError);
      return;
    }
    const bool stops_at_leaves = position % 4 == 0;
    KeptLevels expected(levels);
    KeptLevels found(levels);
    EXPECT_TRUE(shared.run(*source_of(text), empty(position), {&found, stops_at_leaves}).tree ==
                plain()->run(*source_of(text), empty(position), {&expected, stops_at_leaves}).tree);
    EXPECT_TRUE(found.nodes == expected.nodes) << position;
  });
}

TEST_P(Conformance, StopsAtTheLeavesAndStartsFromThem) {
  const std::vector<std::string> records = random_records(3 * kSlice + 5);
  const std::string text = lines_of(records);
  KeptLevels shown(~LevelSet{});
  const RunResult result =
      engine().run(*source_of(text), empty(7), {.sink = &shown, .stops_at_leaves = true});
  EXPECT_TRUE(result.tree == empty(7 + records.size()));

  std::vector<Digest> leaves;
  for (const auto& [id, node] : shown.nodes) leaves.push_back(node);
  ASSERT_TRUE(leaves == oracle::leaves(scheme(), records));
  const std::vector sizes(leaves.size(), sizeof(Digest));
  RecordSource source({leaves.front().data(), leaves.size() * sizeof(Digest)}, sizes,
                      Encoding::hash);
  EXPECT_EQ(engine().run(source, empty()).tree.root(), oracle::root(scheme(), records));
}

TEST_P(Conformance, LeavesThatDifferInOneByte) {
  // Where pairs are sorted, each byte must count, and before all later ones.
  std::string lines;
  for (std::size_t at = 0; at < 2 * sizeof(Digest); ++at) {
    std::array<Digest, 2> pair{};
    std::fill(pair[0].begin() + static_cast<std::ptrdiff_t>(at / 2), pair[0].end(), 0x7f);
    pair[1][at / 2] = 0x80;
    lines += formatted("{}\n{}\n", format_digest(pair[at % 2]), format_digest(pair[1 - at % 2]));
  }
  EXPECT_TRUE(agrees(lines, {{.encoding = Encoding::hash}}));
}

TEST_P(Conformance, ReducesHeldLeaves) {
  const std::vector<Digest> all = oracle::leaves(scheme(), random_records(700));
  for (const std::ptrdiff_t count : {1, 2, 3, 5, 6, 7, 255, 256, 257, 700}) {
    std::vector<Digest> leaves(all.begin(), all.begin() + count);
    std::vector<Digest> expected = leaves;
    if (count % 3 != 0) std::sort(expected.begin(), expected.end());
    EXPECT_EQ(engine().root(reduce_held_leaves(engine(), leaves, count % 3 != 0)),
              scheme() == SchemeId::openzeppelin ? oracle::array_root(expected)
                                                 : oracle::root(scheme(), expected))
        << count;
  }
}

TEST_P(Conformance, WholeRecordsOfAnyBytes) {
  std::vector<std::string> records = random_records(3000, 30);
  for (std::size_t i = 0; i < records.size(); i += 7) records[i].assign(i % 4, "\n\r"[i % 3]);
  for (const std::size_t size : {kBatch - 2, kBatch - 1, kBatch, kLongestDeviceLine + 1}) {
    records[size % records.size()] = random_record(size, size);
  }
  const std::string bytes = lines_of(records, "");
  std::vector<std::size_t> sizes(records.size());
  std::transform(records.begin(), records.end(), sizes.begin(),
                 [](auto& one) { return one.size(); });

  const auto reference = plain();
  for (Engine* subject : {&engine(), &engine(Sizes::usual), reference.get()}) {
    RecordSource source(bytes_of(bytes), sizes, Encoding::text);
    EXPECT_EQ(subject->run(source, empty()).tree.root(), oracle::root(scheme(), records));
  }
}

TEST_P(Conformance, StopsWhenAskedAndAnotherEngineGoesOn) {
  const std::string text = lines_of(random_records(4000), "\r\n\n") + random_record(2 * kBatch, 1);
  const auto reference = plain();
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    for (const Spec& format : {Spec{}, {.chunk_size = 100}}) {
      const auto source = source_of(text, arrival, format);
      RunResult result{empty(), StopReason::asked};
      int turns = 0;
      for (; result.reason == StopReason::asked; ++turns) {
        std::atomic<int> questions = 0;
        Engine& next = turns % 3 == 2 ? *reference : engine();
        result = next.run(*source, result.tree, {.should_stop = [&] { return questions++ >= 3; }});
      }
      const Result expected = run_reference(scheme(), text, {format});
      EXPECT_GT(turns, 6);
      EXPECT_EQ(format_digest(result.tree.root()), expected.root);
      EXPECT_TRUE(source->tally() == expected.tally);
    }
  }
}

/// The subjects of one scheme.
std::vector<Subject> subjects_in(SchemeId scheme) {
  std::vector<Subject> subjects = all_subjects();
  std::erase_if(subjects, [&](const Subject& subject) { return subject.scheme != scheme; });
  subjects.push_back({"reference", scheme});
  return subjects;
}

using VerityConformance = Conformance;

TEST_P(VerityConformance, EverySizeOfLevelWithAndWithoutSalt) {
  constexpr std::size_t kBlock = 512;
  const std::string data = random_record(300 * kBlock, 1);
  for (const SchemeId id : kVeritySchemes) {
    for (const std::size_t blocks : {1U, 2U, 16U, 17U, 256U, 257U, 300U}) {
      const std::string salt = random_record(blocks % 2 == 0 ? blocks % 33 : 0, 2);
      const std::string file =
          data.substr(0, blocks * kBlock - (id == SchemeId::fsverity ? blocks % 7 : 0));
      const Spec spec{
          .scheme = &scheme_of(id), .chunk_size = kBlock, .salt = to_hex(bytes_of(salt))};
      const std::unique_ptr<Storage> stored = memory_storage(bytes_of(file));
      for (const Sizes sizes : {Sizes::small, Sizes::usual}) {
        ByteInput input = sizes == Sizes::small ? ByteInput(memory_storage(bytes_of(file)))
                                                : ByteInput(storage_source(*stored, 0));
        EXPECT_EQ(build_verity_tree(input, spec, engine(sizes), nullptr).root,
                  oracle::verity_root(id, file, kBlock, salt))
            << scheme_name(id) << " of " << blocks;
      }
    }
  }
}

class FolderConformance : public Conformance, protected DatasetObserver {
  void on_changes(std::string_view, const InputChanges&) override {}
  void on_left_out(std::string_view, std::string_view, os::EntryKind) override {}
  void watch(const std::function<ReadProgress()>&, const std::function<void()>& work) override {
    work();
  }
};

TEST_P(FolderConformance, TheChunksOfManyFilesInOneRun) {
  const Shell folder;
  std::filesystem::create_directory(folder.path("f"));
  std::vector<std::string> files;
  for (const std::size_t size :
       {0U, 1U, 99U, 100U, 101U, 4096U, 0U, 4097U, 30000U, 7U, 400000U, 0U}) {
    files.push_back(random_record(size, size));
    folder.write(formatted("f/{}", 10 + files.size()), files.back());
  }
  for (const std::size_t chunk_size : {100U, 4096U, 5000U, 20000U}) {
    std::vector<std::string> expected;
    expected.reserve(files.size());
    for (const std::string& file : files)
      expected.push_back(formatted("{}  {}",
                                   format_digest(oracle::chunk_root(scheme(), file, chunk_size)),
                                   11 + expected.size()));
    for (const Sizes sizes : {Sizes::small, Sizes::usual}) {
      const ReadOptions options{.engine_for = [&](const Scheme&) {
        return std::shared_ptr<Engine>(&engine(sizes), [](Engine*) {});
      }};
      std::vector<std::string> found;
      read_folder(folder.path("f").string(),
                  {.spec = {.scheme = &engine().scheme(), .chunk_size = chunk_size}}, options,
                  *this, [&](BatchSource& lines) {
                    while (const auto line = lines.next_record(engine().scheme().hasher()))
                      found.emplace_back(text_of(line->bytes));
                  });
      EXPECT_EQ(found, expected) << chunk_size;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, VerityConformance,
                         ::testing::ValuesIn(subjects_in(SchemeId::bittorrent)),
                         [](const auto& test) { return name_of(test.param); });
INSTANTIATE_TEST_SUITE_P(Engines, FolderConformance,
                         ::testing::ValuesIn(subjects_in(SchemeId::rfc6962)),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(Conformance, RefusesATreeOfAnotherScheme) {
  for (const Scheme* other : all_schemes()) {
    if (*other == engine().scheme()) continue;
    CompactRange tree(*other);
    tree.append(0, Digest{});
    EXPECT_THROW(engine().run(*source_of("a\n"), tree), InputError);
    EXPECT_THROW(std::ignore = engine().root(tree), InputError);
  }
}

/// Endless batches of two lines. From one of them on, the second line of each is bad.
class FailingLines final : public BatchSource {
 public:
  FailingLines(std::uint64_t good_batches, bool fails_in_claim)
      : BatchSource(Content::lines), good_batches_(good_batches), fails_in_claim_(fails_in_claim) {}

  std::optional<PlainRecord> next_record(const Hasher&) override {
    throw std::logic_error("unused");
  }
  std::uint64_t skip_records(std::uint64_t) override { throw std::logic_error("unused"); }
  std::unique_ptr<BatchSource> twin() override { throw std::logic_error("unused"); }
  [[nodiscard]] bool has_random_access() const override { return true; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return UINT64_MAX; }

 private:
  Filler claim(BatchRoom& room) override {
    const std::uint64_t number = claimed_++;
    if (number >= good_batches_ && fails_in_claim_) throw LineError(1, "bad");
    return [this, &room, number](Batch& batch) {
      // Later batches get to fail first.
      if (number == good_batches_) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      if (number >= good_batches_) throw LineError(1, "bad");
      std::memcpy(room.buffer.data(), "a\nb\n", 4);
      batch.bytes = {0, 4};
    };
  }

  std::uint64_t good_batches_;
  bool fails_in_claim_;
  std::uint64_t claimed_ = 0;
};

TEST_P(Conformance, ASourceCanFailOnAnyBatch) {
  for (std::uint64_t good = 0; good < 30; ++good) {
    FailingLines source(good, good % 2 == 1);
    KeptLevels leaves(kOnlyLeaves);
    EXPECT_THAT([&] { engine().run(source, empty(), {&leaves}); },
                ::testing::ThrowsMessage<Error>(formatted("line {}: bad", 2 * good + 2)));
  }
  EXPECT_TRUE(agrees("a\nb\n"));
}

INSTANTIATE_TEST_SUITE_P(Engines, Conformance, ::testing::ValuesIn(all_subjects()),
                         [](const auto& test) { return name_of(test.param); });

}  // namespace
}  // namespace vkmr::test
