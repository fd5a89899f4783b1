find_package(CLI11 REQUIRED)

# A library, since the program that writes the manuals needs the table of options too.
vkmr_library(cli
  SOURCES bench_report.cpp change_report.cpp audit_command.cpp check_command.cpp console.cpp devices_command.cpp diff_command.cpp
          operations.cpp options.cpp parser.cpp prove_command.cpp repair_command.cpp requests.cpp
          root_command.cpp tree_report.cpp verify_command.cpp
  USES vkmr_operations)
target_link_libraries(vkmr_cli PRIVATE CLI11::CLI11)
if(VKMR_SANITIZE)
  target_compile_definitions(vkmr_cli PUBLIC VKMR_SANITIZED)
endif()
vkmr_compile_small(vkmr_cli)
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # CLI11 is slow to compile.

vkmr_program(vkmr SOURCES main.cpp USES vkmr_cli)
