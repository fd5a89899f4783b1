find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# A library, since the program that writes the manuals needs the table of options too.
vkmr_library(cli
  SOURCES audit_command.cpp bench_command.cpp bench_report.cpp check_lists.cpp commands.cpp console.cpp
          count_command.cpp delivery.cpp devices_command.cpp diff_command.cpp diff_report.cpp
          diff_side.cpp each_file.cpp files.cpp given_record.cpp merge_command.cpp messages.cpp
          option_kinds.cpp parser.cpp progress.cpp prove_command.cpp prove_subjects.cpp
          proved_tree.cpp proved_from_dump.cpp proved_from_input.cpp proved_from_tiles.cpp
          root_command.cpp row_messages.cpp
          saved_options.cpp shared_options.cpp
          signature_checks.cpp
          tree_result.cpp tree_runner.cpp verify_command.cpp
  USES vkmr_bench vkmr_diff vkmr_log)
target_link_libraries(vkmr_cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
if(VKMR_SANITIZE)
  target_compile_definitions(vkmr_cli PUBLIC VKMR_SANITIZED)
endif()
# CLI11 is slow to compile, and parsing runs once. Not -O0: the linker would give the whole program
# this file's unoptimised copies of std::string's members.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)

vkmr_program(vkmr SOURCES main.cpp USES vkmr_cli)
