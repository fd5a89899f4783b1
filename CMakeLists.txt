cmake_minimum_required(VERSION 3.21)
project(vkmr VERSION 2.0.0 LANGUAGES CXX
        DESCRIPTION "Merkle roots and proofs of any number of records, on GPU or CPU")

option(VKMR_TESTS "Build the tests" ON)
option(VKMR_WERROR "Treat warnings as errors" OFF)
set(VKMR_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize= takes them")

include(cmake/Settings.cmake)

add_subdirectory(shaders)
add_subdirectory(src)

# Inside another project, as through FetchContent, only the library is built.
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tools)
  include(cmake/Packaging.cmake)
  if(VKMR_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
