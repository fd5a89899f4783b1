#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <functional>
#include <thread>

#include "job/supervisor.hpp"

// Running work for a Python thread, which holds the GIL when it calls these functions.

namespace vkmr::python {

namespace nb = nanobind;

/// The engines of that choice, which stay open. A forked child gets its own.
EnginePool& engines_for(const EngineChoice& choice);

/// Throws what a signal's handler raises, such as KeyboardInterrupt.
void check_signals();

/// Lets other Python threads go on while `work` runs.
void without_gil(const std::function<void()>& work);

/// Returns what a function of Python's C interface returns.
///
/// Python ends a daemon thread that wants the GIL at exit by unwinding its stack, which would abort
/// the process in C++. The thread sleeps here instead.
template <class Call>
auto call_python(const Call& call) {
  struct Guard {
    ~Guard() {
      while (!has_returned) std::this_thread::sleep_for(std::chrono::hours(1));
    }
    bool has_returned = false;
  } guard;
  auto result = call();
  guard.has_returned = true;
  return result;
}

template <class Take>
void for_each_item(nb::handle iterable, const Take& take) {
  const nb::iterator items = nb::iter(iterable);
  while (const nb::object item = nb::steal(call_python([&] { return PyIter_Next(items.ptr()); })))
    take(item);
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
}

/// Runs work on about that many bytes. Other Python threads go on unless it is very short, and a
/// signal cancels it if it is long. `progress` is None, or is called with two numbers.
void run_work(Supervisor& supervisor, std::uint64_t bytes, nb::handle progress,
              const std::function<void()>& work);

/// Adds the package's exceptions, and raises them for ours.
void add_errors(nb::module_& module);

}  // namespace vkmr::python
