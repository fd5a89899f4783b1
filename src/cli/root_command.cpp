#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/tree_job.hpp"

namespace vkmr::cli {

ExitCode run_root(const Options& options) {
  TreeJob job(options);
  return for_each_file(options, [&](const std::string& file) {
    const TreeResult result = job.run(file, nullptr);
    std::string output;
    if (options.json) {
      output = result_json(result);
    } else if (result.root) {
      output = result_for(options, format_digest(*result.root, result.state.order), file);
    }
    job.delivery().deliver(result.state, output);
  });
}

}  // namespace vkmr::cli
