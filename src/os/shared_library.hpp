#pragma once

#include <initializer_list>
#include <string_view>

namespace vkmr::os {

/// A library that is opened when it is first needed, so that other runs neither need it nor wait
/// for it. It stays until the process ends.
class SharedLibrary {
 public:
  /// Opens the first of `files` that it can. Throws InputError, which begins with `need`.
  SharedLibrary(std::string_view need, std::initializer_list<const char*> files);

  /// Throws InputError if the library lacks it.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_ = nullptr;
  const char* file_ = nullptr;
};

/// A member with the name and type of a function that the library's header declares.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here.
#define VKMR_FUNCTION_OF(library, name) \
  decltype(&::name) name = (library).function<decltype(::name)>(#name)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace vkmr::os
