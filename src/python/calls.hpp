#pragma once

#include <nanobind/nanobind.h>

#include <functional>

#include "job/supervisor.hpp"

// Running work for a Python thread, which holds the GIL when it calls these functions.

namespace vkmr::python {

namespace nb = nanobind;

/// The engines of that choice, which stay open. A forked child gets its own.
EnginePool& engines_for(const EngineChoice& choice);

/// Throws what a signal's handler raises, such as KeyboardInterrupt.
void check_signals();

/// Runs work on about that many bytes. Other Python threads go on unless it is very short, and a
/// signal cancels it if it is long. `progress` is None, or is called with two numbers.
void run_work(Supervisor& supervisor, std::uint64_t bytes, nb::handle progress,
              const std::function<void()>& work);

/// Adds the package's exceptions, and raises them for ours.
void add_errors(nb::module_& module);

}  // namespace vkmr::python
