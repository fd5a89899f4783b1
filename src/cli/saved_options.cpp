#include "cli/saved_options.hpp"
#include "job/states.hpp"

namespace vkmr::cli {

Options with_options_of(const SavedTree& tree, Options options) {
  options.spec = at_place(tree.name(), [&] { return options.given.continuing(tree.head().spec); });
  options.scheme = options.spec.scheme;
  return options;
}

}  // namespace vkmr::cli
