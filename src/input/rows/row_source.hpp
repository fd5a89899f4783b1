#pragma once

#include <cstdint>

#include "input/batch_source.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/rows/csv_reader.hpp"
#include "input/rows/distributor_rows.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// The records of typed rows. One thread at a time reads and encodes them, since a quote may span
/// lines and a record is larger than its text.
class RowSource final : public BatchSource {
 public:
  /// Reads on from where the stream of `input` is. `input` must outlive this object.
  RowSource(ByteInput& input, const Spec& spec, const SheetLayout& layout);

  std::optional<PlainRecord> next_record(const Hasher& hasher) override;
  std::uint64_t skip_records(std::uint64_t count) override;
  std::unique_ptr<BatchSource> twin() override;
  void on_rows(const std::function<void(const Row&)>& notify) override { notify_ = notify; }
  void number_rows_from(std::uint64_t index) override;

  [[nodiscard]] bool has_random_access() const override { return false; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;
  [[nodiscard]] ReadProgress progress() const override {
    return {input_.streamed_bytes(), input_.size()};
  }

 private:
  /// Records whose rows have passed every check.
  struct Block {
    std::vector<std::uint8_t> bytes;
    std::vector<std::size_t> sizes;
    /// The rows as they were written. They are kept only for next_record().
    std::vector<std::string> texts;
    // The index and the offset of the first record that has not been taken.
    std::size_t next = 0;
    std::size_t offset = 0;
  };

  RowSource(std::unique_ptr<ByteInput> input, const RowSource& original);

  Filler claim(BatchRoom& room) override;
  void interrupt() override { input_.stream().cancel(); }

  /// Reads more rows if the block is used up. Returns false at the end.
  bool has_record();
  std::optional<Row> next_row(Tally& found);
  Bytes take_record();

  /// Null unless this is a twin.
  std::unique_ptr<ByteInput> own_input_;
  ByteInput& input_;
  Spec spec_;
  CsvReader reader_;
  std::optional<DistributorRows> sorted_;
  Block block_;
  bool keeps_texts_ = false;
  std::function<void(const Row&)> notify_;
};

/// The record of a text that has exactly one row, with a cell for each type.
std::vector<std::uint8_t> record_of_row(std::string_view text, const Spec& spec);

}  // namespace vkmr
