find_package(GTest REQUIRED)

add_subdirectory(support)

# vkmr_cases(NAME PROGRAM FILTER) makes a test of some cases of PROGRAM_test. It shows as skipped if
# any of them is, so cases that often are get a test of their own.
function(vkmr_cases name program filter)
  add_test(NAME ${name} COMMAND ${program}_test --gtest_filter=${filter})
  set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
  # The longest tests start first, so that none is left to run alone at the end.
  if(name MATCHES "^(cli|job|logs|vulkan_|faults_every_)")
    set_property(TEST ${name} PROPERTY COST 60)
  endif()
endfunction()

# vkmr_test(NAME FOLDERS folder... [SOURCES file...] [USES target...] [FILTER filter]) makes the
# program NAME_test of all files in those folders of tests/, and the test NAME of its cases.
# Neighbouring layers share a program, since each one has to compile GoogleTest's headers.
function(vkmr_test name)
  cmake_parse_arguments(ARG "" "FILTER" "FOLDERS;SOURCES;USES" ${ARGN})
  foreach(folder ${ARG_FOLDERS})
    file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp")
    list(APPEND ARG_SOURCES ${files})
  endforeach()
  add_executable(${name}_test ${ARG_SOURCES})
  target_link_libraries(${name}_test PRIVATE vkmr_test_main vkmr_test_support ${ARG_USES})
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/tests>")
  vkmr_compile_as_one(${name}_test)
  target_compile_options(${name}_test PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  if(NOT ARG_FILTER)
    set(ARG_FILTER *)
  endif()
  vkmr_cases(${name} ${name} ${ARG_FILTER})
endfunction()

file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
                   /usr/share/vulkan/icd.d/lvp_icd.json)
if(lavapipe)
  list(GET lavapipe 0 lavapipe)
endif()

# The validation layer's settings have changed their names and defaults, and it ignores those that
# it does not know. The test validation_sees_shaders fails if these no longer work.
set(validation_settings
  VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1
  # Across submits it takes a shader to read the whole ring, and objects to every upload beside one.
  VK_LAYER_SYNCVAL_SUBMIT_TIME_VALIDATION=0)
file(STRINGS "${VULKAN_HEADERS}/vulkan/vulkan_core.h" version REGEX "^#define VK_HEADER_VERSION ")
string(REGEX MATCH "[0-9]+" version "${version}")
if(version LESS 275)
  list(APPEND validation_settings
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
elseif(version LESS 290)
  list(APPEND validation_settings VK_LAYER_VALIDATE_SYNC=1 VK_LAYER_SYNC_QUEUE_SUBMIT=0)
else()
  list(APPEND validation_settings VK_LAYER_VALIDATE_SYNC=1)
endif()

# vkmr_validate(TEST [VARIABLE=VALUE...]) runs a test under Vulkan's validation layer, with its
# synchronisation checks. Any message of the layer fails it.
function(vkmr_validate test)
  set_property(TEST ${test} PROPERTY ENVIRONMENT
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ${validation_settings}
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache" ${ARGN})
  set_property(TEST ${test} PROPERTY FAIL_REGULAR_EXPRESSION
    "Validation (Error|Warning|Performance)|VUID-|SYNC-")
endfunction()

add_subdirectory(api)
add_subdirectory(cli)
add_subdirectory(engines)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(generate)
add_subdirectory(hash)
add_subdirectory(input)
add_subdirectory(job)
add_subdirectory(proof)
add_subdirectory(shipping)
