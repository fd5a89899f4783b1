#pragma once

#include <span>
#include <string>
#include <vector>

#include "os/folder.hpp"

namespace vkmr {

/// The files that this run writes. A folder that holds one would lose its root by the very act of
/// printing or saving it.
class OwnOutputs {
 public:
  /// Standard output, standard error, and the files at `paths`, which need not exist yet.
  explicit OwnOutputs(std::span<const std::string> paths);

  /// Throws InputError if that is one of the files, or a folder in which one will be saved.
  void refuse(os::FileId id) const;

  [[nodiscard]] bool has_existing_files() const { return has_existing_files_; }

 private:
  struct Place {
    os::FileId id;
    std::string cause;
  };

  std::vector<Place> places_;
  bool has_existing_files_ = false;
};

}  // namespace vkmr
