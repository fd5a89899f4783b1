#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "dataset/read_input.hpp"

namespace vkmr {

/// Indexes [begin, end).
struct IndexRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Notes where records lie while data is read for its leaves, so that a second reading of a plain
/// file can go straight to those that differ.
class RecordFinder {
 public:
  /// Gives ascending ranges, and then nothing.
  using NextRange = std::function<std::optional<IndexRange>()>;
  using RecordTaker = std::function<void(const PlainRecord&)>;

  /// Takes each part of the input in turn. `read` must take all of its records.
  void read_part(BatchSource& source, const std::function<void()>& read);

  /// Lets `read` give the same parts to a consumer again, and gives `take` the records of the
  /// ranges. Returns the sum of their leaves' fingerprints. Throws InputError if some are missing.
  std::uint64_t read_again(const std::function<void(const RecordConsumer&)>& read, const Spec& spec,
                           const NextRange& next_range, const RecordTaker& take) const;

 private:
  struct Part {
    IndexRange records;
    std::vector<Milestone> milestones;
  };

  /// Makes the record with that index the source's next.
  static void seek(BatchSource& source, const Part& part, std::uint64_t index);

  std::vector<Part> parts_;
};

/// The second reading does not give what the first gave.
class ChangedInputError : public InputError {
 public:
  ChangedInputError() : InputError("it changed while it was read") {}
};

}  // namespace vkmr
