#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "input/batch_source.hpp"

namespace vkmr {

/// Whole records that lie one after another in memory. Each is what a line in that encoding would
/// decode to, so with Encoding::hash they are ready-made leaves.
class RecordSource final : public BatchSource {
 public:
  /// The sizes add up to that of `bytes`. Both must outlive this.
  RecordSource(Bytes bytes, std::span<const std::size_t> sizes, Encoding encoding);

  std::optional<PlainRecord> next_record(const Hasher& hasher) override;
  std::uint64_t skip_records(std::uint64_t count) override;
  std::unique_ptr<BatchSource> twin() override;
  [[nodiscard]] bool has_random_access() const override { return true; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return remaining_; }

 private:
  struct Records {
    Bytes bytes;
    std::span<const std::size_t> sizes;

    /// The size that the records have in a batch, where a spare byte follows each.
    [[nodiscard]] std::size_t batch_size() const { return bytes.size() + sizes.size(); }
  };

  Filler claim(BatchRoom& room) override;
  std::function<void()> bookmark_claims() override;

  Records take(std::size_t count, std::size_t bytes);
  void go_to(Records rest);
  void copy(Records records, BatchRoom& room, Batch& batch) const;
  Digest leaf_of(Bytes record, const Hasher* hasher, std::uint64_t records_before) const;

  Records rest_;
  std::atomic<std::uint64_t> remaining_;
  Encoding encoding_;
};

}  // namespace vkmr
