#pragma once

#include <cstdint>

namespace vkmr {

/// What was found in some part of the input. Lines that are not records were blank.
struct Tally {
  std::uint64_t records = 0;
  std::uint64_t lines = 0;
  std::uint64_t dropped_crs = 0;

  Tally& operator+=(const Tally& more) {
    records += more.records;
    lines += more.lines;
    dropped_crs += more.dropped_crs;
    return *this;
  }
  bool operator==(const Tally&) const = default;
};

}  // namespace vkmr
