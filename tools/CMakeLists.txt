vkmr_program(strm SOURCES programs/strm.cpp USES vkmr_os)
vkmr_program(rndm SOURCES programs/rndm.cpp USES vkmr_generate)

# For the benchmarks and shader-stats.sh. They are not installed.
if(VKMR_TESTS AND UNIX AND NOT VKMR_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  find_package(OpenSSL REQUIRED COMPONENTS Crypto)
  add_executable(openssl_baseline bench/openssl_baseline.cpp)
  target_link_libraries(openssl_baseline PRIVATE OpenSSL::Crypto Threads::Threads)

  add_executable(compile_shaders bench/compile_shaders.cpp)
  target_link_libraries(compile_shaders PRIVATE vkmr_vulkan vkmr_schemes)
  target_compile_options(compile_shaders PRIVATE -O0) # The driver does all its work.
  target_include_directories(compile_shaders SYSTEM PRIVATE "${VULKAN_HEADERS}")

  add_executable(library_bench bench/library_bench.cpp)
  target_include_directories(library_bench PRIVATE programs)
  target_link_libraries(library_bench PRIVATE vkmr::vkmr vkmr_generate fmt::fmt-header-only)

  set_target_properties(openssl_baseline compile_shaders library_bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/tools>")
endif()
