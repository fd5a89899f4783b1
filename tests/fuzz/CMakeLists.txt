if(WIN32 OR CMAKE_CROSSCOMPILING)
  return()
endif()

# Other builds only list these sources, for the linter.
add_library(vkmr_fuzz_targets OBJECT EXCLUDE_FROM_ALL
  engines.cpp formats.cpp logs.cpp main.cpp records.cpp rows.cpp ../engines/samples.cpp)
target_include_directories(vkmr_fuzz_targets PRIVATE ..)
target_link_libraries(vkmr_fuzz_targets PUBLIC vkmr_job vkmr_log)
vkmr_compile_as_one(vkmr_fuzz_targets)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND VKMR_SANITIZE MATCHES address)
  # The tests share these libraries. Tracing the hash functions too would only slow both down.
  foreach(library base tree store proof formats input engine job log)
    target_compile_options(vkmr_${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  target_compile_options(vkmr_fuzz_targets PRIVATE -O0)

  find_package(Iconv REQUIRED)
  add_executable(vkmr_fuzz)
  target_link_libraries(vkmr_fuzz PRIVATE vkmr_fuzz_targets Iconv::Iconv -fsanitize=fuzzer)
  set_target_properties(vkmr_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

  # fuzz_briefly(TARGET RUNS) starts from the seeds alone, with the same random numbers each time.
  function(fuzz_briefly target runs)
    add_test(NAME fuzz_${target} COMMAND sh -c "rm -rf ${target} && exec \"$0\" \"$@\""
      $<TARGET_FILE:vkmr_fuzz> --target=${target} --seeds=${target} ${target}
      -seed=1 -runs=${runs} -timeout=60 -verbosity=0)
  endfunction()
  foreach(target framing hex base64 utf16 hashes block transaction proof checkpoint check_line state
                 keys note entries csv dump)
    fuzz_briefly(${target} 20000)
  endforeach()
  fuzz_briefly(tree 5000)
  fuzz_briefly(manifest 2000)
  fuzz_briefly(cpu 5000)
endif()
