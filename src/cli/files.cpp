#include "cli/files.hpp"

#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "cli/messages.hpp"

namespace vkmr::cli {

std::string only_file(const Options& options) {
  return options.files.empty() ? std::string(kStandardInput) : options.files.front();
}

void with_input(const std::string& name,
                const std::function<void(ByteInput, const OnSuspicion&)>& read) {
  const std::string shown = display_name(name);
  try {
    read(ByteInput(name == kStandardInput ? os::File::standard_input() : os::File::open(name)),
         [&](Suspicion suspicion) {
           tell(formatted("{}: warning: {}", shown, describe(suspicion)));
         });
  } catch (Error& error) {
    if (error.kind() != ErrorKind::device) error.add_place(shown);
    throw;
  }
}

void with_records(const std::string& name, const Options& options,
                  const std::function<void(LineSource&)>& consume) {
  with_input(name, [&](ByteInput input, const OnSuspicion& warn) {
    const InputChanges changes = read_input(std::move(input), options.format, warn, consume);
    if (const auto notice = describe(changes, options.format); notice && !options.quiet) {
      tell(formatted("{}: {}", display_name(name), *notice));
    }
  });
}

std::string result_for(const Options& options, std::string_view result, std::string_view name) {
  return options.files.empty() ? formatted("{}\n", result) : result_line(result, name);
}

}  // namespace vkmr::cli
