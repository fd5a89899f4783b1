#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "formats/saved_tree.hpp"
#include "input/bytes/byte_input.hpp"

// The one place that decides what a named file is.

namespace vkmr {

enum class FileKind { data, folder, url, state, saved_tree, dump };

/// A file, a pipe or a place, and what it turned out to be. Errors name it.
class IdentifiedFile {
 public:
  /// Looks at its start.
  explicit IdentifiedFile(std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] FileKind kind() const { return kind_; }

  // A pipe can be read only once, so call one of these three at most.

  /// All its bytes, from the start. Throws InputError for a folder or a URL.
  ByteInput take_input();
  /// A URL is downloaded.
  std::unique_ptr<SavedTree> take_saved_tree();
  /// A state, or that of a saved tree.
  SavedState take_state();

 private:
  std::string name_;
  FileKind kind_ = FileKind::data;
  std::optional<ByteInput> input_;
};

/// Throws InputError if a regular file is a saved tree, which a slip would turn into records.
void refuse_saved_trees(std::span<const std::string> names);

}  // namespace vkmr
