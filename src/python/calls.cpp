#include "python/calls.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <array>
#include <map>
#include <tuple>

#include "base/task_group.hpp"

namespace vkmr::python {
namespace {

/// Nothing here is ever destroyed, since other threads may still be at work when Python ends.
struct OpenEngines {
  std::map<std::tuple<std::string, std::optional<unsigned>, bool>, EnginePool> pools;
  bool may_have_loaded_drivers = false;
};

OpenEngines* open_engines = nullptr;
/// A Vulkan driver does not work in the child of a process that has loaded it.
bool has_inherited_drivers = false;

/// The parent's engines may have been in use on threads that the child lacks.
void forget_engines() {
  has_inherited_drivers =
      has_inherited_drivers || (open_engines != nullptr && open_engines->may_have_loaded_drivers);
  open_engines = nullptr;
}

void retake_gil(PyThreadState* thread) {
  call_python([thread] {
    PyEval_RestoreThread(thread);
    return true;
  });
}

/// In the order of ErrorKind.
std::array<nb::handle, 3> error_types;

nb::handle add_error(nb::module_& module, const char* name, const char* meaning, nb::handle bases) {
  const nb::handle type =
      PyErr_NewExceptionWithDoc(formatted("vkmr.{}", name).c_str(), meaning, bases.ptr(), nullptr);
  if (!type.is_valid()) throw nb::python_error();
  module.attr(name) = type;
  return type;
}

void raise_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_Format(error_types.at(static_cast<std::size_t>(error.kind())).ptr(), "%s", error.what());
  }
}

}  // namespace

EnginePool& engines_for(const EngineChoice& choice) {
#ifndef _WIN32
  [[maybe_unused]] static const int registered = ::pthread_atfork(nullptr, nullptr, forget_engines);
#endif
  if (open_engines == nullptr) open_engines = new OpenEngines();
  const std::tuple key(choice.device, choice.tuning.threads, choice.cross_check);
  if (const auto found = open_engines->pools.find(key); found != open_engines->pools.end())
    return found->second;

  EngineChoice usable = choice;
  const bool is_auto = lower_case(choice.device) == "auto";
  if (has_inherited_drivers && names_vulkan_device(choice.device)) {
    throw DeviceError(
        "this process was forked from one that may have opened a GPU, so it cannot use one; start "
        "workers with spawn");
  }
  if (has_inherited_drivers && is_auto) usable.device = "cpu";
  if (is_auto || names_vulkan_device(choice.device)) open_engines->may_have_loaded_drivers = true;
  return open_engines->pools.try_emplace(key, usable).first->second;
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void without_gil(const std::function<void()>& work) {
  PyThreadState* const thread = PyEval_SaveThread();
  const ScopeExit take_gil([thread] { retake_gil(thread); });
  work();
}

void run_work(Supervisor& supervisor, std::uint64_t bytes, nb::handle progress,
              const std::function<void()>& work) {
  if (bytes < 64 * kKiB) return work();
  if (bytes < 16 * kMiB) return without_gil(work);
  const auto on_progress = [progress, thread = PyThreadState_Get()](const ReadProgress& so_far) {
    retake_gil(thread);
    const ScopeExit give_gil([] { PyEval_SaveThread(); });
    check_signals();
    if (progress.is_none()) return;
    const nb::tuple numbers =
        nb::make_tuple(so_far.done, so_far.total ? nb::cast(*so_far.total) : nb::none());
    if (!nb::steal(call_python([&] {
           return PyObject_CallObject(progress.ptr(), numbers.ptr());
         })).is_valid())
      throw nb::python_error();
  };
  without_gil([&] { supervisor.run(on_progress, work); });
}

void add_errors(nb::module_& module) {
  const nb::handle base = add_error(module, "Error", "Any failure of vkmr's.", PyExc_Exception);
  error_types = {
      add_error(module, "MismatchError",
                "A proof does not hold, or a root or size is not the expected one.", base),
      add_error(module, "InputError",
                "Bad options or records, or a file that cannot be read or written.",
                nb::make_tuple(base, nb::handle(PyExc_ValueError))),
      add_error(module, "DeviceError", "A device is missing, has failed or computes wrongly.",
                base)};
  nb::register_exception_translator(raise_error);
  // The module has its own unwinder, which must have run once before call_python() can rely on it.
  try {
    throw Cancelled();
  } catch (const Cancelled&) {
  }
}

}  // namespace vkmr::python
