#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "os/block_writer.hpp"
#include "os/file.hpp"

namespace vkmr {

/// The arguments of `rndm`. With r() as glibc's rand() after srand(seed), a line has
/// 1 + r() % (max - 1) characters, each 32 + r() % 94, and then LF.
struct RandomLines {
  static constexpr std::uint64_t kLeastMax = 2;

  static constexpr std::uint64_t default_max(std::uint64_t count) {
    return std::clamp<std::uint64_t>(count, kLeastMax, 16384);
  }

  std::uint32_t seed = 0;
  std::uint64_t count = 0;
  /// The most bytes in a line, with its LF. Below kLeastMax, the functions here throw InputError.
  std::uint64_t max = default_max(count);
};

/// How the work is divided. The bytes are the same for any division.
struct WorkDivision {
  /// 0 takes one for each processor, but leaves half of them to the reader of a pipe.
  unsigned threads = 0;
  /// At least 1.
  std::size_t block_bytes = os::BlockWriter::kBestBlockBytes;
};

/// All the lines in memory: about count * (max / 2 + 1) bytes.
std::vector<std::uint8_t> generate_lines(const RandomLines& lines, WorkDivision division = {});

/// The same bytes as a stream, in bounded memory.
void write_lines(const RandomLines& lines, const os::File& file, WorkDivision division = {});

}  // namespace vkmr
