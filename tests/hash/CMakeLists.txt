vkmr_test(hash
  FOLDERS base os hash tree schemes
  USES vkmr_hash
  FILTER -*Nist*)
vkmr_cases(hash_vectors hash *Nist*)

# A weak function in a kernel's file could be linked into code that runs on any processor.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  add_test(NAME hash_isolation COMMAND_EXPAND_LISTS COMMAND ${CMAKE_NM} --demangle
    "$<FILTER:$<TARGET_OBJECTS:vkmr_hash>,INCLUDE,/(avx2|avx512|sha_ni|armv8)\\.cpp>")
  set_tests_properties(hash_isolation PROPERTIES FAIL_REGULAR_EXPRESSION " W ")
endif()
