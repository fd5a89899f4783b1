#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spec/options.hpp"

namespace vkmr {

/// The options that a user has named. The others come from a stored spec, or from the defaults.
class GivenSpec {
 public:
  GivenSpec() = default;
  /// Names the scheme, and every option that is not at its default.
  explicit GivenSpec(const Spec& spec);

  /// Takes an option by its word in the table. Throws InputError with the reason for a bad value.
  GivenSpec& set(std::string_view word, std::string_view value = "");
  [[nodiscard]] bool has(std::string_view word) const;
  /// The scheme that was named, or null.
  [[nodiscard]] const Scheme* scheme() const { return has("scheme") ? spec_.scheme : nullptr; }
  /// The named options over the defaults. They may contradict each other.
  [[nodiscard]] const Spec& unchecked() const { return spec_; }

  /// The same, with the defaults that some options bring for others.
  [[nodiscard]] Spec completed() const { return applied_to({}); }
  /// With the defaults of `vkmr sum` for what is not named. for_one_file() gives those of a file.
  [[nodiscard]] GivenSpec for_sums() const;

  // These throw InputError if the options contradict each other.
  [[nodiscard]] Spec with_defaults() const { return replacing(Spec{}); }
  /// `base`, with the named options in place of its own.
  [[nodiscard]] Spec replacing(Spec base) const;
  /// The same, but it also throws if that would change what a record is.
  [[nodiscard]] Spec continuing(const Spec& saved) const;

 private:
  [[nodiscard]] Spec applied_to(Spec base) const;

  Spec spec_;
  std::vector<std::pair<const SpecOption*, std::string>> values_;
};

/// The words of a tagged line, in any order. The scheme and the number of records may be left out.
struct GivenWords {
  /// Throws InputError.
  explicit GivenWords(std::string_view words);

  GivenSpec spec;
  std::optional<std::uint64_t> records;
};

/// Throws InputError if another scheme is wanted. `wanted` may be null.
void require_scheme(const Scheme& found, const Scheme* wanted);

}  // namespace vkmr
