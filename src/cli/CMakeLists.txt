find_package(CLI11 REQUIRED)

# A library, since the program that writes the manuals needs the table of options too.
vkmr_library(cli
  SOURCES bench_report.cpp check_command.cpp console.cpp devices_command.cpp diff_command.cpp
          operations.cpp options.cpp parser.cpp prove_command.cpp requests.cpp
          root_command.cpp tree_report.cpp verify_command.cpp
  USES vkmr_operations)
target_link_libraries(vkmr_cli PRIVATE CLI11::CLI11)
if(VKMR_SANITIZE)
  target_compile_definitions(vkmr_cli PUBLIC VKMR_SANITIZED)
endif()
# CLI11 is slow to compile, and parsing runs once. Not -O0: the linker would give the whole program
# this file's unoptimised copies of std::string's members.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)

vkmr_program(vkmr SOURCES main.cpp USES vkmr_cli)
