# What is installed beside the programs, and the packages that CPack makes of it all.

# Manual pages and completions are written by a program, which the build has to run.
set(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
if(emulator)
  list(GET emulator 0 emulator_name)
  find_program(VKMR_EMULATOR "${emulator_name}")
endif()
if(UNIX AND NOT VKMR_SANITIZE AND (NOT CMAKE_CROSSCOMPILING OR VKMR_EMULATOR))
  set(sources "${CMAKE_CURRENT_LIST_DIR}/manuals")
  set(made "${PROJECT_BINARY_DIR}/manuals")
  add_executable(write_manuals tools/manuals/write_manuals.cpp)
  target_include_directories(write_manuals PRIVATE tools/programs)
  target_link_libraries(write_manuals PRIVATE vkmr_cli)
  target_compile_options(write_manuals PRIVATE -O0) # It takes far longer to compile than to run.
  set_target_properties(write_manuals PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/tools>")
  file(GLOB manual_sources CONFIGURE_DEPENDS "${sources}/*")
  add_custom_command(
    OUTPUT "${made}/vkmr.man" "${made}/vkmr.bash" "${made}/vkmr.zsh" "${made}/vkmr.fish"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${made}"
    COMMAND write_manuals "${sources}" "${made}"
    DEPENDS write_manuals ${manual_sources}
    COMMENT "Writing the manual page and completions"
    VERBATIM)
  add_custom_target(manuals ALL DEPENDS "${made}/vkmr.man")

  set(data "${CMAKE_INSTALL_DATADIR}")
  install(FILES "${made}/vkmr.man" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" RENAME vkmr.1)
  install(FILES "${sources}/rndm.1" "${sources}/strm.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${made}/vkmr.bash" DESTINATION "${data}/bash-completion/completions" RENAME vkmr)
  install(FILES "${made}/vkmr.zsh" DESTINATION "${data}/zsh/site-functions" RENAME _vkmr)
  install(FILES "${made}/vkmr.fish" DESTINATION "${data}/fish/vendor_completions.d")
elseif(UNIX AND NOT VKMR_SANITIZE)
  message(WARNING "No manual pages or completions: they need CMAKE_CROSSCOMPILING_EMULATOR")
endif()

# Every install rewrites this list. If one with sudo created it, the later ones would fail.
if(NOT EXISTS "${PROJECT_BINARY_DIR}/install_manifest.txt")
  file(TOUCH "${PROJECT_BINARY_DIR}/install_manifest.txt")
endif()

install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "")
set(CPACK_PACKAGE_CONTACT "unspecified" CACHE STRING "The .deb's maintainer, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION
  "vkmr hashes lines or chunks into a Bitcoin or RFC 6962 tree, through Vulkan
or on the processor. strm and rndm write records for it, and libvkmr does the
same for C programs.")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/PackageLayout.cmake")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_library(VKMR_ISAL_LIBRARY libisal.so.2)
  find_file(VKMR_ISAL_LICENCE NAMES doc/libisal2/copyright licenses/isa-l/LICENSE PATHS /usr/share)
  if(VKMR_ISAL_LIBRARY AND VKMR_ISAL_LICENCE)
    file(REAL_PATH "${VKMR_ISAL_LIBRARY}" CPACK_VKMR_ISAL)
    set(CPACK_VKMR_ISAL_LICENCE "${VKMR_ISAL_LICENCE}")
  endif()
endif()
set(CPACK_VERBATIM_VARIABLES ON)

# A wheel carries ISA-L too: once for the programs, and once beside the module.
if(SKBUILD AND CPACK_VKMR_ISAL)
  set_target_properties(vkmr_python PROPERTIES INSTALL_RPATH "$ORIGIN")
  foreach(folder "${SKBUILD_DATA_DIR}/lib/vkmr" vkmr)
    install(FILES "${CPACK_VKMR_ISAL}" DESTINATION "${folder}" RENAME libisal.so.2 COMPONENT python)
  endforeach()
  install(FILES "${CPACK_VKMR_ISAL_LICENCE}" DESTINATION vkmr RENAME libisal.copyright COMPONENT python)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # Which also has it run ldconfig.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_DEPENDS libisal2)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libssl3, libcurl4")

include(CPack)
