# shipping_test(NAME SCRIPT ARGUMENT...)
function(shipping_test name script)
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
endfunction()

shipping_test(layers layers.sh)

# Sanitized builds are not shipped, and tools/cross-test.sh checks those for other platforms.
if(NOT TARGET manuals OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(form man bash zsh fish)
  shipping_test(manuals_${form} manuals.sh ${form} "${PROJECT_BINARY_DIR}")
endforeach()
shipping_test(package_tarball packages.sh TGZ "${PROJECT_BINARY_DIR}")
shipping_test(library_installed library.sh installed "${PROJECT_BINARY_DIR}")
# They all write the list of installed files into the build folder.
set_tests_properties(package_tarball library_installed PROPERTIES RESOURCE_LOCK install_manifest)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  shipping_test(package_deb packages.sh DEB "${PROJECT_BINARY_DIR}")
  set_tests_properties(package_deb PROPERTIES RESOURCE_LOCK install_manifest)

  set(programs $<TARGET_FILE:vkmr> $<TARGET_FILE:rndm> $<TARGET_FILE:strm>
               $<TARGET_FILE:vkmr_shared>)
  shipping_test(needed_libraries needs.sh libraries ${programs})
  shipping_test(needed_glibc needs.sh glibc ${programs})
  # A build on a newer system needs a newer glibc, which is a fault only in CI and in a release.
  if(NOT VKMR_WERROR)
    set_tests_properties(needed_glibc PROPERTIES SKIP_REGULAR_EXPRESSION "and the limit is")
  endif()
endif()
