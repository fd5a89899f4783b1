vkmr_program(strm SOURCES strm.cpp USES vkmr_os)
vkmr_program(rndm SOURCES rndm.cpp USES vkmr_generate)

# For the scripts in this folder. They are not installed.
if(VKMR_TESTS AND UNIX AND NOT VKMR_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  find_package(OpenSSL REQUIRED COMPONENTS Crypto)
  add_executable(openssl_baseline openssl_baseline.cpp)
  target_link_libraries(openssl_baseline PRIVATE OpenSSL::Crypto Threads::Threads)

  add_executable(compile_shaders compile_shaders.cpp)
  target_link_libraries(compile_shaders PRIVATE vkmr_vulkan vkmr_schemes)
  target_include_directories(compile_shaders SYSTEM PRIVATE "${VULKAN_HEADERS}")

  add_executable(library_bench library_bench.cpp)
  target_link_libraries(library_bench PRIVATE vkmr::vkmr vkmr_generate fmt::fmt-header-only)

  set_target_properties(openssl_baseline compile_shaders library_bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/tools>")
endif()
