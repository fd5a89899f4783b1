#include <numeric>

#include "base/error.hpp"
#include "hash/sha256/stream.hpp"

namespace vkmr::sha256 {
namespace {

constexpr auto kSample = [] {
  std::array<std::uint8_t, 512> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(37 * i + 11);
  return bytes;
}();

/// Enough for the widest kernel to fill its lanes with records of one block, with records of
/// mixed lengths, and with their pairs.
constexpr auto kRecords = [] {
  std::array<Extent, 32> records{};
  for (std::uint32_t i = 0; i < records.size(); ++i) {
    const auto begin = static_cast<std::uint32_t>(kRecordMargin + i);
    records[i] = {begin, begin + (i < 16 ? 3 * i : 120 + 7 * (i - 16))};
  }
  return records;
}();

// From another implementation: the sample's SHA-256, and the roots of the records.
constexpr std::string_view kSampleHash =
    "08ac48e649b513d133de8324a7c75f166f3347490afcbe447e8df6debf09208b";
constexpr std::array<std::string_view, 3> kRootsByConstruction{
    "0e6a5f65dadc34df08c6e6e7a73ec0bcad6a1ea455827ee587d290ae79c10018",
    "e1db127d595c2dc8518eb9fe5223df92e350223c3c315c3ef2f517372e7530a5",
    "8750d5ef4a62a26d27ce6d2f9647f40ff7ebd253afea8c65a5c63740851db096"};

// "abc", from the examples of FIPS 180-4.
constexpr auto kPaddedSample = [] {
  std::array<std::uint8_t, kBlockSize> block{'a', 'b', 'c', 0x80};
  block.back() = 24;
  return block;
}();
constexpr std::string_view kPaddedSampleHash =
    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

void expect(const Kernel& kernel, const Digest& found, std::string_view known) {
  if (format_digest(found) != known) {
    throw DeviceError("the {} CPU kernel computes wrongly: it gave {} where {} is known",
                      kernel.name, format_digest(found), known);
  }
}

}  // namespace

void check_batch_functions(const Kernel& kernel, Construction construction) {
  std::array<std::uint32_t, kRecords.size()> order;
  std::iota(order.begin(), order.end(), 0U);
  std::array<Digest, kRecords.size()> nodes{};
  const BatchFunctions& functions = kernel.functions(construction);
  functions.leaves(kSample.data(), kRecords.data(), order.data(), order.size(), nodes.data());
  for (std::size_t pairs = nodes.size() / 2; pairs > 0; pairs /= 2) {
    functions.pairs(nodes.data(), pairs, nodes.data());
  }
  expect(kernel, nodes.front(), kRootsByConstruction[static_cast<std::size_t>(construction)]);

  std::array<State, kMostLanes> states;
  std::array<const std::uint8_t*, kMostLanes> blocks{};
  states.fill(kInitialState);
  blocks.fill(kPaddedSample.data());
  kernel.streams(states.data(), blocks.data(), 1);
  for (std::size_t lane = 0; lane < kernel.lanes; ++lane) {
    expect(kernel, digest_of(states[lane]), kPaddedSampleHash);
  }
}

void check_stream_function(const Kernel& kernel) {
  Stream stream(kernel);
  stream.update(kSample);
  expect(kernel, stream.finish(), kSampleHash);
}

}  // namespace vkmr::sha256
