#pragma once

#include <optional>
#include <string>

#include "formats/check_list.hpp"
#include "input/sniff.hpp"
#include "job/context.hpp"
#include "job/run/tree_builder.hpp"
#include "spec/given_spec.hpp"

// What a user trusts about a tree, and whether a tree agrees with it.

namespace vkmr {

/// A bare root, or all that a tagged line says.
struct TrustedRoot {
  /// With its bytes as they were written, since their order depends on the tree.
  Digest root{};
  std::optional<RootTag> tag;
  /// Whether the tag is of several files that make one tree.
  bool joins_files = false;

  /// From a hash in hex or base64, a line that vkmr has printed, or the name of a file that has one
  /// of those. Throws InputError.
  static TrustedRoot read(const std::string& text);
  /// The same, but never from a file.
  static TrustedRoot parse(std::string_view text);
  static TrustedRoot of(const CheckLine& line) {
    return {line.root, line.tag, line.names.size() > 1};
  }

  /// The user's options together with those of the tag. Throws InputError if they contradict it.
  [[nodiscard]] GivenSpec with_options(const GivenSpec& given) const;
  /// The tag's size, or else `given`. Throws MismatchError if the two differ.
  [[nodiscard]] std::optional<std::uint64_t> size_or(std::optional<std::uint64_t> given) const;
};

/// The root or the size is not the trusted one, as opposed to a match that proves too little.
class WrongRootError : public MismatchError {
 public:
  using MismatchError::MismatchError;
};

struct Grounds {
  /// Whether the user has stated the tree's scheme or size, apart from any tag.
  bool knows_scheme_or_size = false;
  LeafEvidence leaves = LeafEvidence::none;
};

/// Throws WrongRootError unless the tree is the trusted one. Throws MismatchError if the root
/// matches, but other data could have been given that root without breaking the hash.
void hold_to(const TrustedRoot& trusted, const BuiltTree& tree, const Grounds& grounds);

/// The size of the prefix that a trusted root is of. Throws InputError if it does not say.
std::uint64_t prefix_size_of(const TrustedRoot& trusted);

/// Runs `check` on the tree's prefix if it has one, and says how many records follow. Otherwise it
/// runs it on the whole tree.
void check_tree_or_prefix(const BuiltTree& tree, const std::string& name, Events& events,
                          const std::function<void(const BuiltTree&)>& check);

/// Throws InputError if a line with only the root and a name would also pass a shorter file.
void refuse_line_without_size(const CompactRange& tree);

/// What to say if a shorter list of records has, or may have, the same root.
std::optional<std::string> repeated_tail_warning(const BuiltTree& tree);

}  // namespace vkmr
