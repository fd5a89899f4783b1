#pragma once

#include "python/records.hpp"

namespace vkmr::python {

/// Takes the records of an Arrow array or a NumPy array through their C interfaces. Returns false
/// for any other object, which must then be iterated.
bool add_array(nb::handle array, RecordGatherer& gatherer);

}  // namespace vkmr::python
