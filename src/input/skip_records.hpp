#pragma once

#include "input/batch_source.hpp"

namespace vkmr {

/// Takes batches on up to `threads` threads and only counts them, until fewer than about 2^16 of
/// `count` records are left, or the source ends. It never takes more. Throws for a bad record.
void skip_most_records(BatchSource& source, std::uint64_t count, unsigned threads);

}  // namespace vkmr
