#include "job/other_recipes.hpp"

#include <algorithm>

#include "job/run/states.hpp"

namespace vkmr {
namespace {

/// Each other recipe reads the rows again, and a failure should not take long.
constexpr std::uint64_t kMostRowsForRecipes = 1 << 19;

struct Recipe {
  Spec spec;
  std::string flags;
};

std::vector<Recipe> recipes_like(const Spec& given) {
  constexpr std::string_view kIndex = "index,";
  const std::string bare = given.types.substr(given.types.starts_with(kIndex) ? kIndex.size() : 0);
  std::vector<std::string> all_types{bare};
  if (!bare.empty()) all_types.push_back(formatted("{}{}", kIndex, bare));

  std::vector<Recipe> recipes;
  Spec spec = given;
  for (const std::string& types : all_types) {
    spec.types = types;
    for (const Scheme* scheme : {&uniswap_scheme(), &openzeppelin_scheme(), &keccak_scheme()}) {
      spec.scheme = scheme;
      const bool is_fixed = !scheme->fixed_types.empty();
      for (const auto& [turns_sorting, turns_encoding] :
           {std::pair(false, false), {true, false}, {false, true}, {true, true}}) {
        if (is_fixed && (types != scheme->fixed_types || turns_sorting || turns_encoding)) continue;
        if (types.empty() && turns_encoding) continue;
        const bool is_abi = (scheme->row_encoding == RowEncoding::abi) != turns_encoding;
        spec.sorts_leaves = scheme->sorts_leaves != turns_sorting;
        if (!types.empty())
          spec.chosen_row_encoding = is_abi ? RowEncoding::abi : RowEncoding::packed;
        std::string flags = formatted("--scheme {}", scheme->name);
        if (!is_fixed && !types.empty()) flags += formatted(" --types {}", types);
        if (turns_sorting) flags += spec.sorts() ? " --sort" : " --no-sort";
        if (turns_encoding) flags += is_abi ? " --encoding abi" : " --encoding packed";
        recipes.push_back({spec, flags});
      }
    }
  }
  return recipes;
}

}  // namespace

std::string options_with_root(const Digest& root, const Dataset& dataset, const HashedData& hashed,
                              const Context& context) {
  if (!dataset.spec.scheme->sorts_pairs || dataset.spec.chunk_size || dataset.spec.lists_folders ||
      dataset.origin == SpecOrigin::stored || hashed.tree.records > kMostRowsForRecipes)
    return "";
  const auto is_file = [](const std::string& name) {
    return is_of_kind(name, os::EntryKind::file);
  };
  if (!std::all_of(dataset.names.begin(), dataset.names.end(), is_file))
    return "give the list as a file, and vkmr will try the other Ethereum schemes on it";

  Events silence;
  for (const auto& [spec, flags] : recipes_like(dataset.spec)) {
    try {
      if (hash_dataset({dataset.names, spec}, new_state(spec), {}, context.with_events(silence))
              .tree.root == root)
        return formatted("{} gives that root", flags);
    } catch (const InputError&) {
      // This recipe refuses the list, so the root is not its.
    }
  }
  return "no other Ethereum scheme, order or encoding gives that root either";
}

}  // namespace vkmr
