#include <cstdlib>
#include <new>

#include "cli/build_kind.hpp"
#include "cli/console.hpp"
#include "cli/messages.hpp"
#include "cli/parser.hpp"
#include "os/drivers.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

ExitCode run_and_report(int argc, char** argv) noexcept {
  if constexpr (!kIsSanitized) {
    os::report_driver_crashes(
        "vkmr: crashed with a Vulkan driver loaded; --device cpu loads none\n",
        static_cast<int>(ExitCode::device_failure));
  }
  try {
    const auto invocation = parse_arguments(os::start_process(argc, argv));
    return invocation ? invocation->run(invocation->options) : ExitCode::success;
  } catch (const Error& error) {
    tell(describe(error));
    return exit_code(error);
  } catch (const std::bad_alloc&) {
    print_aside("vkmr: out of memory\n");
  } catch (const std::exception& error) {
    tell(formatted("internal error: {}", error.what()));
  }
  return ExitCode::bad_input;
}

}  // namespace
}  // namespace vkmr::cli

int main(int argc, char** argv) {
  const auto status = static_cast<int>(vkmr::cli::run_and_report(argc, argv));
  if constexpr (vkmr::cli::kSkipsTeardown) {
    vkmr::os::close_gpus_after_exit();
    std::_Exit(status);
  }
  return status;
}
