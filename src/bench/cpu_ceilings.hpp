#pragma once

#include "engines/report.hpp"
#include "tree/scheme.hpp"

namespace vkmr::bench {

/// On all processors at once.
Ceilings measure_cpu_ceilings(const Scheme& scheme);

}  // namespace vkmr::bench
