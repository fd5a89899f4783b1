find_package(CLI11 REQUIRED)

vkmr_program(vkmr
  SOURCES bench_command.cpp console.cpp count_command.cpp delivery.cpp devices_command.cpp
          files.cpp json_writer.cpp main.cpp merge_command.cpp option_rules.cpp options.cpp
          progress.cpp prove_command.cpp root_command.cpp tree_job.cpp tree_result.cpp
          verify_command.cpp
  USES vkmr_bench vkmr_dispatch vkmr_formats CLI11::CLI11)
if(VKMR_SANITIZE)
  target_compile_definitions(vkmr PRIVATE VKMR_SANITIZED)
endif()
vkmr_compile_as_one(vkmr)
# CLI11 is slow to compile, and parsing runs once. Not -O0: the linker would give the whole program
# this file's unoptimised copies of std::string's members.
set_source_files_properties(options.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
