#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/spec.hpp"

// The table of the options that decide a root. The command line, tagged lines, states, saved trees
// and the C API all read and write a Spec through it.

namespace vkmr {

struct SpecOption {
  /// Its name in stored files, which write `word` or `word=VALUE`.
  std::string_view word;
  /// Its flags on the command line, such as "-r,--recursive".
  std::string_view flags;
  /// What the help calls its value. A switch has none.
  std::string_view placeholder;
  std::string_view help;

  /// The value as stored files write it, which is empty for a switch. Nothing if they omit it.
  std::optional<std::string> (*value_in)(const Spec&);
  /// Throws InputError with the reason if the value is bad.
  void (*set)(Spec&, std::string_view value);

  /// The words of the options that it cannot go with, with spaces between them.
  std::string_view excludes;
  /// The word of an option that it cannot do without.
  std::string_view needs;
  /// Throws InputError for any further condition that is not met. May be null.
  void (*check)(const Spec&) = nullptr;
  /// Whether the inputs of one tree may differ in it, since it does not change what a record is.
  bool varies_by_input = false;
  /// Whether it may be given several times. Its value then has a line for each.
  bool is_repeatable = false;
  /// The values that shells offer. May be null.
  std::vector<std::string_view> (*choices)() = nullptr;

  /// The flag by which messages name it.
  [[nodiscard]] std::string_view flag() const { return flags.substr(0, flags.find(',')); }
};

/// All options, in the order in which stored files have their words.
std::span<const SpecOption> spec_options();
/// Throws InputError for an unknown word.
const SpecOption& spec_option(std::string_view word);

/// Throws InputError if its options contradict each other.
void check_spec(const Spec& spec);

/// Such as "scheme=rfc6962 input=hex exact". Equal specs give equal text.
std::string spec_words(const Spec& spec);
/// Throws InputError unless the text is just what spec_words() writes for some spec.
Spec parse_spec_words(std::string_view words);

/// The first option in which the two specs would make different records of the same data, or null.
const SpecOption* first_difference(const Spec& one, const Spec& other);
/// "with --chunk-size 4096", or "without --chunk-size".
std::string describe_option(const SpecOption& option, const Spec& spec);

}  // namespace vkmr
