#include "cli/saved_options.hpp"
#include "job/states.hpp"

namespace vkmr::cli {

Options with_options_of(const SavedTree& tree, Options options) {
  const Scheme& scheme = *tree.head().scheme;
  const InputFormat& saved = tree.head().format;
  const InputFormat given = options.format;
  const auto refuse = [&](bool differs, std::string_view saved_with) {
    if (differs) throw InputError("{}: it was saved {}", printable(tree.name()), saved_with);
  };
  if (options.scheme != nullptr && *options.scheme != scheme) {
    throw InputError("{}: its scheme is {}, not {}", printable(tree.name()), scheme.name,
                     options.scheme->name);
  }
  refuse(options.has_input && given.encoding != saved.encoding,
         formatted("with --input {}, not {}", name_of(saved.encoding), name_of(given.encoding)));
  refuse(given.chunk_size && given.chunk_size != saved.chunk_size,
         saved.chunk_size ? formatted("with --chunk-size {}", *saved.chunk_size)
                          : "without --chunk-size");
  refuse(!given.types.empty() && given.types != saved.types,
         saved.types.empty() ? "without --types" : "with --types " + saved.types);
  refuse(given.sorts_in(scheme), "without --sort");
  refuse(given.exact && !saved.exact, "without --exact");
  refuse(given.nul_separated && !saved.nul_separated, "without -z");
  refuse(given.lists_folders && !saved.lists_folders, "without -r");

  options.scheme = &scheme;
  options.format = saved;
  options.format.decompresses = saved.decompresses || given.decompresses;
  if (options.has_header) options.format.header_lines = given.header_lines;
  at_place(tree.name(), [&] { check_format(options.format, &scheme); });
  return options;
}

}  // namespace vkmr::cli
