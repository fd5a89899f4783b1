set(on_vectors *Vector*:*PublicRoots*)
vkmr_test(cli
  SOURCES bench_command_test.cpp threads_test.cpp
          messages_test.cpp proof_commands_test.cpp root_command_test.cpp stored_test.cpp
          vectors_test.cpp
  USES vkmr_cli
  FILTER -${on_vectors})
vkmr_cases(cli_vectors cli ${on_vectors})
