#pragma once

#include <map>
#include <span>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file_common.hpp"
#include "os/folder.hpp"
#include "os/replace.hpp"

namespace vkmr {

/// The files that this run writes. If a folder held one of them, printing or saving the folder's
/// root would change that root.
class OwnOutputs {
 public:
  /// Takes standard output, standard error, and the files at `paths`, which need not exist yet.
  explicit OwnOutputs(std::span<const std::string> paths) {
    add_file(os::status_of(os::File::standard_output()), "standard output");
    add_file(os::status_of(os::File::standard_error()), "standard error");
    for (const std::string& path : paths) {
      at_place(path, [&] {
        add_file(os::status_at(path), "output " + printable(path));
        causes_.emplace(os::status_at(os::beside(os::replacement_target(path), ".")).id,
                        formatted("this run would save {} in it", printable(path)));
      });
    }
  }

  /// Throws InputError if `id` is one of the files, or a folder in which one will be saved.
  void refuse(os::FileId id) const {
    if (!causes_.contains(id)) return;
    throw with_hint(InputError("{}, so the folder would no longer have its root", causes_.at(id)),
                    "keep the output outside the folder");
  }

  [[nodiscard]] bool has_existing_files() const { return has_existing_files_; }

 private:
  void add_file(const os::EntryStatus& status, std::string_view output) {
    if (status.kind != os::EntryKind::file) return;
    causes_.emplace(status.id, formatted("it is this run's {}", output));
    has_existing_files_ = true;
  }

  std::map<os::FileId, std::string> causes_;
  bool has_existing_files_ = false;
};

}  // namespace vkmr
