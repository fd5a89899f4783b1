# libvkmr: vkmr::vkmr is the shared library, and vkmr::static the static one.

set(header "${CMAKE_CURRENT_SOURCE_DIR}/include/vkmr.h")
vkmr_library(api SOURCES boundary.cpp options.cpp vkmr.cpp USES vkmr_data)
target_include_directories(vkmr_api PUBLIC include)

# Each is made of the folders' objects, so that callers need no other library of ours.
set(objects)
foreach(folder api data job dataset net archive auto vulkan engine formats proof store input spec
               schemes tree hash os base)
  list(APPEND objects $<TARGET_OBJECTS:vkmr_${folder}>)
endforeach()
if(VKMR_ZSTD_HEADERS AND NOT WIN32)
  vkmr_library(loaded_zstd SOURCES ../archive/zstd.cpp USES vkmr_input)
  vkmr_use(vkmr_loaded_zstd ZSTD zstd.h)
  target_compile_definitions(vkmr_loaded_zstd PRIVATE VKMR_LOADS_ZSTD)
  set(objects "$<FILTER:${objects},EXCLUDE,/zstd[.]cpp[.]o$>" $<TARGET_OBJECTS:vkmr_loaded_zstd>)
endif()
add_library(vkmr_shared SHARED ${objects})
add_library(vkmr_static STATIC ${objects})
set_target_properties(vkmr_shared PROPERTIES EXPORT_NAME vkmr VERSION ${PROJECT_VERSION} SOVERSION 1)
set_target_properties(vkmr_static PROPERTIES EXPORT_NAME static)
add_library(vkmr::vkmr ALIAS vkmr_shared)
add_library(vkmr::static ALIAS vkmr_static)

foreach(library vkmr_shared vkmr_static)
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME vkmr LINKER_LANGUAGE CXX PUBLIC_HEADER "${header}"
    LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>"
    ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${library} PRIVATE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})
  if(WIN32 AND VKMR_ZSTD_LIBRARY)
    target_link_libraries(${library} PRIVATE ${VKMR_ZSTD_LIBRARY})
  endif()
endforeach()

# A C program is linked without the C++ runtime, unless it is told.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES runtime)
target_link_libraries(vkmr_static INTERFACE ${runtime})
list(APPEND runtime ${CMAKE_DL_LIBS})
list(TRANSFORM runtime PREPEND -l)
string(JOIN " " private_libraries ${runtime} ${CMAKE_THREAD_LIBS_INIT})

# The standard library's templates ignore hidden visibility, so the linker is given the list.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" exports REGEX "^[a-z].* vkmr_[a-z_]+\\(" NO_HEX_CONVERSION)
string(REGEX MATCHALL "vkmr_[a-z_]+\\(" exports "${exports}")
string(REPLACE "(" "" exports "${exports}")
if(WIN32)
  list(JOIN exports "\n" exports)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${exports}\n")
  target_sources(vkmr_shared PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/exports.def")
  # vkmr.exe and the static library would otherwise share its files' names.
  set_target_properties(vkmr_shared PROPERTIES PREFIX lib IMPORT_PREFIX lib)
elseif(APPLE)
  target_link_options(vkmr_shared PRIVATE "LINKER:-exported_symbol,_vkmr_*")
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")
  # It is never unloaded, since a thread that opens a GPU may still be running its code.
  target_link_options(vkmr_shared PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map" LINKER:-z,nodelete)
endif()
vkmr_link_only_glibc(vkmr_shared)

if(PROJECT_IS_TOP_LEVEL)
  set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/vkmr")
  install(TARGETS vkmr_shared vkmr_static EXPORT vkmr)
  install(EXPORT vkmr NAMESPACE vkmr:: FILE vkmrConfig.cmake DESTINATION "${cmake_folder}")
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(vkmrConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/vkmrConfigVersion.cmake" DESTINATION "${cmake_folder}")

  # Its paths are relative, so that the tarball works wherever it is unpacked.
  file(RELATIVE_PATH to_includes "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(vkmr.pc.in vkmr.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/vkmr.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
