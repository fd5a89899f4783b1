#include "job/similar_names.hpp"

#ifdef VKMR_HAS_UTF8PROC
#define UTF8PROC_STATIC
#include <utf8proc.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <utility>

#include "base/text.hpp"
#include "job/inputs.hpp"

namespace vkmr {
namespace {

enum class Form { composed, decomposed, folded };

/// A name that is not UTF-8 stays as it is.
std::string in_form(std::string_view name, [[maybe_unused]] Form form) {
#ifdef VKMR_HAS_UTF8PROC
  const int options = form == Form::decomposed ? UTF8PROC_DECOMPOSE
                      : form == Form::folded   ? UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD
                                               : UTF8PROC_COMPOSE;
  std::uint8_t* mapped = nullptr;
  const auto size = ::utf8proc_map(bytes_of(name).data(), std::ssize(name), &mapped,
                                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(mapped, std::free);
  if (size >= 0) return std::string(text_of({mapped, static_cast<std::size_t>(size)}));
#endif
  return std::string(name);
}

std::string with_slashes(std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  return name;
}

std::string_view difference_in_paths(std::string_view one, std::string_view other) {
  if (one == other) return "spaces at their ends";
  return in_form(one, Form::composed) == in_form(other, Form::composed) ? "Unicode form" : "case";
}

}  // namespace

std::optional<std::string> explain_missing_name(const std::string& name) {
  const std::array<std::pair<std::string, std::string_view>, 4> variants{
      {{with_slashes(name), "with / in place of each backslash"},
       {in_form(name, Form::composed), "in the other Unicode form (NFC)"},
       {in_form(name, Form::decomposed), "in the other Unicode form (NFD)"},
       {name.substr(0, name.find_last_not_of(" \t") + 1), "without its trailing spaces"}}};
  for (const auto& [variant, how] : variants) {
    if (variant != name &&
        (is_of_kind(variant, os::EntryKind::file) || is_of_kind(variant, os::EntryKind::folder)))
      return formatted("the name exists {}", how);
  }
  return std::nullopt;
}

void note_similar_paths(const FileChanges& changes, Events& events) {
  const auto is_added = [](const FileChange& file) { return file.change == Change::added; };
  if (std::none_of(changes.files.begin(), changes.files.end(), is_added)) return;
  std::map<std::string, std::string_view> missing;
  for (const FileChange& file : changes.files) {
    if (file.change == Change::missing)
      missing.emplace(in_form(trimmed(file.expected.path), Form::folded), file.expected.path);
  }
  for (const FileChange& file : changes.files) {
    const std::string& path = file.expected.path;
    const auto similar =
        is_added(file) ? missing.find(in_form(trimmed(path), Form::folded)) : missing.end();
    if (similar == missing.end()) continue;
    events.note(formatted("the new '{}' and the missing '{}' differ only in {}", printable(path),
                          printable(similar->second),
                          difference_in_paths(trimmed(path), trimmed(similar->second))));
  }
}

}  // namespace vkmr
