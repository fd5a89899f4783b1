vkmr_library(formats
  SOURCES block_text.cpp check_list.cpp checkpoint.cpp claims.cpp cometbft.cpp ct_replies.cpp
          electrum.cpp ethereum_proofs.cpp openzeppelin_dump.cpp
          expected_files.cpp folder_files.cpp manifest.cpp hex_list.cpp verity_file.cpp
          json_lines.cpp proof_formats.cpp saved_tree.cpp sigstore.cpp state.cpp
          state_file.cpp text_file.cpp tlog_proof.cpp tree_file.cpp tree_layout.cpp
          txoutproof.cpp
  USES vkmr_input vkmr_proof vkmr_schemes)
