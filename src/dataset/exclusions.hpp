#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vkmr {

/// Patterns with the meaning that they have in a .gitignore at the top of a folder. They match
/// bytes, so that no locale changes a root.
class Exclusions {
 public:
  explicit Exclusions(std::span<const std::string> patterns = {});

  [[nodiscard]] bool empty() const { return patterns_.empty(); }
  /// `path` has no slash at either end. The folders above it must not be excluded themselves.
  [[nodiscard]] bool has(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    /// One for each name in a path. `**` stands for any number of names.
    std::vector<std::string> globs;
    bool is_negated;
    bool needs_folder;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace vkmr
