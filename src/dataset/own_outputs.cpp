#include "dataset/own_outputs.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/replace.hpp"

namespace vkmr {

OwnOutputs::OwnOutputs(std::span<const std::string> paths) {
  const auto add_file = [&](const os::EntryStatus& status, std::string_view output) {
    if (status.kind != os::EntryKind::file) return;
    places_.push_back({status.id, formatted("it is this run's {}", output)});
    has_existing_files_ = true;
  };
  add_file(os::status_of(os::File::standard_output()), "standard output");
  add_file(os::status_of(os::File::standard_error()), "standard error");
  for (const std::string& path : paths) {
    at_place(path, [&] {
      add_file(os::status_at(path), "output " + printable(path));
      places_.push_back({os::status_at(os::folder_of(os::replacement_target(path))).id,
                         formatted("this run would save {} in it", printable(path))});
    });
  }
}

void OwnOutputs::refuse(os::FileId id) const {
  for (const Place& place : places_) {
    if (place.id != id) continue;
    throw with_hint(InputError("{}, so the folder would no longer have its root", place.cause),
                    "keep the output outside the folder");
  }
}

}  // namespace vkmr
