#pragma once

#include "engines/report.hpp"
#include "tree/scheme.hpp"

namespace vkmr::bench {

/// Measures what all processors can do together.
Ceilings measure_cpu_ceilings(const Scheme& scheme);

/// Times the hashing again, and keeps the higher figures.
void raise_hashing_ceilings(Ceilings& ceilings, const Scheme& scheme);

}  // namespace vkmr::bench
