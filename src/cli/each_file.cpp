#include "cli/each_file.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/ordered_tasks.hpp"
#include "cli/console.hpp"
#include "cli/messages.hpp"
#include "dataset/named_input.hpp"
#include "engines/auto/policy.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

/// Up to this size a file is too small to share out among threads.
constexpr std::uint64_t kSmallFile = 512 * kKiB;
/// From this size on a file keeps all threads busy, and may be worth a GPU.
constexpr std::uint64_t kLargeFile = HandOverPolicy{}.least_bytes;
/// How far threads go on past a file that takes long.
constexpr std::size_t kMostHeldResults = 4096;

ExitCode report_failure(const FileAction& action, std::size_t position, bool has_company) {
  try {
    action(position, has_company);
    return ExitCode::success;
  } catch (const OutputError&) {
    throw;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device) throw;
    tell(describe(error));
    return exit_code(error);
  }
}

unsigned files_at_once(const EngineChoice& engine) {
  // A GPU's runs take turns, and a cross-check cannot keep to one thread.
  if (names_vulkan_device(engine.device) || engine.cross_check) return 1;
  return os::affordable_threads(engine.tuning.threads.value_or(os::usable_processors()));
}

/// A file is left to one thread if the files right after it keep the others busy for as long.
std::vector<bool> choose_company(std::span<const Dataset> files, unsigned threads) {
  std::vector<bool> in_company(files.size());
  std::uint64_t bytes_after = 0;
  for (std::size_t i = files.size(); threads > 1 && i-- > 0;) {
    const std::string& name = files[i].names.front();
    const bool is_one_file = files[i].names.size() == 1 && name != kStandardInput;
    const auto size = is_one_file ? os::size_of_separate_file(name) : std::nullopt;
    const bool fits = size && *size < kLargeFile;
    in_company[i] = fits && (*size <= kSmallFile || *size * threads / 2 <= bytes_after);
    bytes_after = fits ? bytes_after + *size : 0;
  }
  return in_company;
}

ExitCode run_side_by_side(const FileAction& action, std::size_t first, std::size_t end,
                          unsigned threads) {
  ExitCode gravest = ExitCode::success;
  std::size_t next = first;
  threads = static_cast<unsigned>(std::min<std::size_t>(threads, end - first));
  run_in_order(threads, std::min(end - first, kMostHeldResults), [&](std::size_t) -> OrderedTask {
    if (next == end) return nullptr;
    return [&, position = next++] {
      HeldOutput output;
      ExitCode status{};
      output.hold([&] { status = report_failure(action, position, true); });
      return [&gravest, status, output = std::move(output)] {
        output.release();
        gravest = std::max(gravest, status);
      };
    };
  });
  return gravest;
}

}  // namespace

ExitCode for_each_file(std::span<const Dataset> datasets, const EngineChoice& engine,
                       const FileAction& action) {
  const unsigned threads = datasets.size() > 1 ? files_at_once(engine) : 1;
  const std::vector<bool> in_company = choose_company(datasets, threads);
  ExitCode gravest = ExitCode::success;
  for (std::size_t first = 0, end = 0; first < datasets.size(); first = end) {
    for (end = first + 1; in_company[first] && end < in_company.size() && in_company[end];) ++end;
    gravest = std::max(gravest, end - first == 1 ? report_failure(action, first, false)
                                                 : run_side_by_side(action, first, end, threads));
  }
  return gravest;
}

}  // namespace vkmr::cli
