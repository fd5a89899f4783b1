# Language, warnings and output folders for every target.

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  elseif(NOT MSVC)
    add_compile_options(-O2) # The build type belongs to the other project.
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # The shared library has the same objects as the programs.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")

include(GNUInstallDirs)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

if(MSVC)
  add_compile_options(/W4 /permissive- /utf-8 /bigobj $<$<BOOL:${VKMR_WERROR}>:/WX>)
else()
  add_compile_options(
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2
    -Wno-missing-field-initializers # Designated initializers leave the rest at their defaults.
    $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wthread-safety>
    $<$<BOOL:${VKMR_WERROR}>:-Werror>)
endif()

if(WIN32)
  add_compile_definitions(NOMINMAX)
endif()
if(APPLE)
  # dlopen does not search Homebrew's folder on Apple silicon, but it does search the rpath.
  find_library(VULKAN_LOADER vulkan HINTS "$ENV{VULKAN_SDK}/lib")
  if(VULKAN_LOADER)
    get_filename_component(CMAKE_INSTALL_RPATH "${VULKAN_LOADER}" DIRECTORY)
    set(CMAKE_BUILD_RPATH "${CMAKE_INSTALL_RPATH}")
  endif()
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj) # An unoptimised folder has more sections than COFF can count.
  add_link_options(-static) # Windows has none of the compiler's own DLLs.
endif()

if(VKMR_SANITIZE)
  add_compile_options(-fsanitize=${VKMR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${VKMR_SANITIZE})
endif()

# Headers take the compiler and the linter far longer than our own code, so each folder is one
# translation unit. Files with flags of their own stay apart.
function(vkmr_compile_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# For code that runs once. A short run spends most of its time on loading pages of code, and
# a sanitized build on optimising it.
function(vkmr_compile_small target)
  if(VKMR_SANITIZE)
    target_compile_options(${target} PRIVATE -O0)
  elseif(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
  endif()
endfunction()

# vkmr_library(NAME SOURCES file... [USES target...]) makes vkmr_NAME from one folder of src.
function(vkmr_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_library(vkmr_${name} STATIC ${ARG_SOURCES})
  vkmr_compile_as_one(vkmr_${name})
  target_include_directories(vkmr_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(vkmr_${name} PUBLIC ${ARG_USES})
endfunction()

# vkmr_use(TARGET NAME HEADER [LIBRARY name] [SOURCE file]) defines VKMR_HAS_NAME if it finds them. It
# links statically where it can, so that the program needs only glibc. A cross build may do without,
# and so may one inside another project.
function(vkmr_use target name header)
  cmake_parse_arguments(ARG "" "LIBRARY;SOURCE" "" ${ARGN})
  find_path(VKMR_${name}_HEADERS ${header})
  if(ARG_LIBRARY)
    find_library(VKMR_${name}_LIBRARY NAMES lib${ARG_LIBRARY}.a ${ARG_LIBRARY})
  endif()
  if(VKMR_${name}_HEADERS AND (VKMR_${name}_LIBRARY OR NOT ARG_LIBRARY))
    target_sources(${target} PRIVATE ${ARG_SOURCE})
    target_compile_definitions(${target} PRIVATE VKMR_HAS_${name})
    target_include_directories(${target} SYSTEM PRIVATE "${VKMR_${name}_HEADERS}")
    target_link_libraries(${target} PRIVATE ${VKMR_${name}_LIBRARY})
  elseif(CMAKE_CROSSCOMPILING OR NOT PROJECT_IS_TOP_LEVEL)
    message(STATUS "Without ${header} and its library, this build refuses what needs them")
  else()
    message(FATAL_ERROR "Could not find ${header} or its library")
  endif()
endfunction()

# The target then needs only glibc, and hides its C++ runtime from the one that a driver loads.
function(vkmr_link_only_glibc target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT VKMR_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL)
    # Unused parts of that runtime would ask for a newer glibc.
    target_link_options(${target} PRIVATE -Wl,--gc-sections)
    # libc has ldexp too. Taking it from there spares each run the loading of libm. The compiler
    # would move a plain -lc behind -lm.
    target_link_libraries(${target} PRIVATE -Wl,-lc)
  endif()
endfunction()

# vkmr_program(NAME SOURCES file... [USES target...]) makes a program that users run.
function(vkmr_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_USES})
  vkmr_link_only_glibc(${name})
  if(SKBUILD)
    install(TARGETS ${name} DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
  else()
    install(TARGETS ${name})
  endif()
endfunction()
