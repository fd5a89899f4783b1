set(on_vectors *Vector*:*PublicRoots*)
set(on_logs Audits.*:Monitors.*:OwnLogs.*:Signatures.*:Served*)
vkmr_test(cli
  FOLDERS cli SOURCES ../engines/samples.cpp
  USES vkmr_cli
  FILTER -${on_vectors}:${on_logs}:MlDsa*:PeerTools.*:Repairs.*)
vkmr_cases(repairs cli Repairs.*)
vkmr_cases(file_tree_tools cli PeerTools.*)
vkmr_cases(cli_vectors cli ${on_vectors})
vkmr_cases(logs cli ${on_logs})
vkmr_cases(ml_dsa cli MlDsa*)
