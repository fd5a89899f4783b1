#pragma once

#include "job/inputs.hpp"

namespace vkmr {

/// As read_records(), for a consumer that needs only the records' leaves.
///
/// One thread unpacks an archive, so the parts of one tree are unpacked and hashed side by side. A
/// part's place in the tree is unknown until the earlier parts are counted. Its leaves wait for
/// that, and a part that has too many of them reads on only in its turn.
Reading read_leaves_or_records(const Dataset& dataset, const Context& context,
                               const RecordConsumer& consume);

}  // namespace vkmr
