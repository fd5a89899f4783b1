set(on_vectors *Vector*:*PublicRoots*)
set(on_logs Audits.*:Signatures.*:Served*)
vkmr_test(cli
  SOURCES audit_test.cpp bench_command_test.cpp block_test.cpp check_test.cpp diff_test.cpp
          ethereum_test.cpp folder_test.cpp messages_test.cpp parts_test.cpp proof_commands_test.cpp records_test.cpp
          root_command_test.cpp saved_tree_test.cpp signatures_test.cpp stored_test.cpp
          threads_test.cpp vectors_test.cpp ../engines/samples.cpp
  USES vkmr_cli
  FILTER -${on_vectors}:${on_logs}:MlDsa*)
vkmr_cases(cli_vectors cli ${on_vectors})
vkmr_cases(logs cli ${on_logs})
vkmr_cases(ml_dsa cli MlDsa*)
