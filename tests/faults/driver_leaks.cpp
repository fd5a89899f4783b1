// Linked into every program that uses Vulkan under AddressSanitizer, so that it reports only our
// leaks. The layer counts the Vulkan objects that we leave.

/// What a closed driver still pointed to would look lost.
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) { return 0; }

extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:libvulkan_lvp.so\nleak:libVkLayer_khronos_validation.so";
}

extern "C" [[gnu::visibility("default")]] const char* __lsan_default_options() {
  return "print_suppressions=0";
}
