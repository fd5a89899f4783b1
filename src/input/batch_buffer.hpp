#pragma once

#include <cstdint>
#include <memory>

#include "hash/hasher.hpp"

namespace vkmr {

/// Ordinary memory for a batch, with its margins. Pages that stay unused cost nothing.
class BatchBuffer {
 public:
  // libc++ has make_unique_for_overwrite only from version 16.
  explicit BatchBuffer(std::size_t size) : memory_(new std::uint8_t[size + 2 * kRecordMargin]) {}

  [[nodiscard]] std::uint8_t* data() const { return memory_.get() + kRecordMargin; }

 private:
  std::unique_ptr<std::uint8_t[]> memory_;
};

}  // namespace vkmr
