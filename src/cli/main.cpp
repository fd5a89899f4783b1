#include <cstdlib>
#include <new>

#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/parser.hpp"
#include "cli/requests.hpp"
#include "os/drivers.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

Failure run(const Invocation& invocation) {
  using enum ConsoleEvents::Volume;
  const Arguments& arguments = invocation.arguments;
  ConsoleEvents events(arguments.has("--status")  ? only_trouble
                       : arguments.has("--quiet") ? no_notes
                                                  : everything);
  const auto close_engines = [](const EnginePool* engines) {
    if constexpr (!kSkipsTeardown) delete engines;
  };
  const std::unique_ptr<EnginePool, decltype(close_engines)> engines(
      new EnginePool(engine_choice_in(arguments)), close_engines);
  return invocation.run(arguments, Context(*engines, events));
}

Failure run_and_report(int argc, char** argv) noexcept {
  if constexpr (!kIsSanitized) {
    os::report_driver_crashes(
        "vkmr: crashed with a Vulkan driver loaded; --device cpu loads none\n",
        exit_code(ErrorKind::device));
  }
  try {
    const auto invocation = parse_command_line(os::start_process(argc, argv));
    return invocation ? run(*invocation) : std::nullopt;
  } catch (const Error& error) {
    tell(describe(error));
    return error.kind();
  } catch (const std::bad_alloc&) {
    print_aside("vkmr: out of memory\n");
  } catch (const std::exception& error) {
    tell(formatted("internal error: {}", error.what()));
  }
  return ErrorKind::bad_input;
}

}  // namespace
}  // namespace vkmr::cli

int main(int argc, char** argv) {
  const vkmr::Failure failure = vkmr::cli::run_and_report(argc, argv);
  const int status = failure ? vkmr::cli::exit_code(*failure) : 0;
  if constexpr (vkmr::cli::kSkipsTeardown) {
    vkmr::os::close_gpus_after_exit();
    std::_Exit(status);
  }
  return status;
}
