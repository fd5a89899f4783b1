if(WIN32)
  set(oracle_library bcrypt)
else()
  find_package(OpenSSL REQUIRED COMPONENTS Crypto)
  set(oracle_library OpenSSL::Crypto)
endif()

add_library(vkmr_test_support STATIC oracle.cpp shell.cpp vectors.cpp)
target_include_directories(vkmr_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(vkmr_test_support PUBLIC vkmr_schemes PRIVATE ${oracle_library})
target_compile_definitions(vkmr_test_support PRIVATE
  VKMR_BIN_DIR="${PROJECT_BINARY_DIR}/bin" VKMR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(vkmr_test_main OBJECT main.cpp)
target_link_libraries(vkmr_test_main PUBLIC GTest::gmock GTest::gtest)
target_compile_options(vkmr_test_main PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
