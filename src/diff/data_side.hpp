#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>
#include "base/error.hpp"
#include "diff/leaf_queue.hpp"
#include "engines/engine.hpp"
#include "formats/state.hpp"
#include "input/batch_source.hpp"
#include "input/plain_record.hpp"
#include "job/read_input.hpp"
#include "job/states.hpp"
#include "spec/spec.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// Indexes [begin, end).
struct IndexRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// One side of a comparison that is data. It is read once for its leaves, and may be read again for
/// the records that differ; then only near those, if it is a plain file.
class DataSide {
 public:
  /// Gives ascending ranges, and then nothing.
  using NextRange = std::function<std::optional<IndexRange>()>;
  using RecordTaker = std::function<void(const PlainRecord&)>;

  explicit DataSide(const Spec& spec) : state_(new_state(spec)) {}

  /// Takes each part of the input in turn.
  void hash_part(BatchSource& source, Engine& engine, LeafQueue& queue);

  /// Lets `read` give the same parts to a consumer again, and gives `take` the records of the
  /// ranges. Returns the sum of their leaves' fingerprints. Throws InputError if some are missing.
  std::uint64_t reread(const std::function<void(const RecordConsumer&)>& read,
                       const NextRange& next_range, const RecordTaker& take) const;

 private:
  struct Part {
    IndexRange records;
    std::vector<Milestone> milestones;
  };

  /// Makes the record with that index the source's next.
  static void seek(BatchSource& source, const Part& part, std::uint64_t index);

  SavedState state_;
  std::vector<Part> parts_;
};

/// The second reading does not give what the first gave.
class ChangedInputError : public InputError {
 public:
  ChangedInputError() : InputError("it changed while it was read") {}
};

}  // namespace vkmr
