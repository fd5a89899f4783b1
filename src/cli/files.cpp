#include "cli/files.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "formats/text_file.hpp"

namespace vkmr::cli {

os::File open_file(const std::string& name) {
  return name == kStandardInput ? os::File::standard_input() : os::File::open(name);
}

std::string only_file(const Options& options) {
  return options.files.empty() ? std::string(kStandardInput) : options.files.front();
}

void read_input(const std::string& name, const Options& options,
                const std::function<void(Input&)>& consume) {
  const std::string shown = display_name(name);
  try {
    Input input(open_file(name), options.format);
    if (input.warning()) tell(formatted("{}: warning: {}", shown, *input.warning()));
    input.read_unchanged([&] {
      input.skip_header();
      consume(input);
    });
    if (const auto notice = input.notice(); notice && !options.quiet) {
      tell(formatted("{}: {}", shown, *notice));
    }
  } catch (const Error& error) {
    if (error.exit_code() == ExitCode::device_failure) throw;
    throw placed(shown, error);
  }
}

ExitCode for_each_file(const Options& options,
                       const std::function<void(const std::string&)>& action) {
  ExitCode gravest = ExitCode::success;
  for (const std::string& name :
       options.files.empty() ? std::vector{std::string(kStandardInput)} : options.files) {
    try {
      action(name);
    } catch (const OutputError&) {
      throw;
    } catch (const Error& error) {
      if (error.exit_code() == ExitCode::device_failure) throw;
      tell(error.what());
      gravest = std::max(gravest, error.exit_code());
    }
  }
  return gravest;
}

std::string result_for(const Options& options, std::string_view result, std::string_view name) {
  return options.files.empty() ? formatted("{}\n", result) : result_line(result, name);
}

}  // namespace vkmr::cli
