#include "os/shared_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace vkmr::os {

SharedLibrary::SharedLibrary(std::string_view need, std::initializer_list<const char*> files) {
  for (const char* file : files) {
    file_ = file;
    handle_ = ::dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
  }
  throw InputError("{}, which cannot be loaded", need);
}

void* SharedLibrary::address_of(const char* name) const {
  void* const address = ::dlsym(handle_, name);
  if (address == nullptr) throw InputError("{} is too old: it lacks {}", file_, name);
  return address;
}

}  // namespace vkmr::os
