#include <cstdlib>
#include <new>

#include "cli/build_kind.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "os/drivers.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

ExitCode run(const Options& options) {
  switch (options.command) {
    case Command::root:
      return run_root(options);
    case Command::prove:
      return run_prove(options);
    case Command::verify:
      return run_verify(options);
    case Command::merge:
      return run_merge(options);
    case Command::count:
      return run_count(options);
    case Command::devices:
      return run_devices(options);
    case Command::bench:
      return run_bench(options);
  }
  throw std::logic_error("unknown command");
}

ExitCode run_and_report(int argc, char** argv) noexcept {
  if constexpr (!kIsSanitized) {
    os::report_driver_crashes(
        "vkmr: crashed with a Vulkan driver loaded; --device cpu loads none\n",
        static_cast<int>(ExitCode::device_failure));
  }
  try {
    const auto options = parse_options(os::start_process(argc, argv));
    return options ? run(*options) : ExitCode::success;
  } catch (const Error& error) {
    tell(error.what());
    return error.exit_code();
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
  if constexpr (vkmr::cli::kSkipsTeardown) std::_Exit(status);
  return status;
}
