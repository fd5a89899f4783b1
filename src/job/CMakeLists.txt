vkmr_library(job
  SOURCES build_tree.cpp growing_tree.cpp held_leaves.cpp row_ledger.cpp
          near_records.cpp pushed_bytes.cpp read_block.cpp
          read_input.cpp saved_prefix.cpp select_engine.cpp states.cpp verify_proofs.cpp
          write_proofs.cpp
  USES vkmr_auto vkmr_formats)
