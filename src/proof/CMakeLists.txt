vkmr_library(proof
  SOURCES capture.cpp given_record.cpp held_tree.cpp sorted_pair_proof.cpp
          leaf_matches.cpp partial_tree.cpp path_walker.cpp proof.cpp prover.cpp
          record_search.cpp selection.cpp verifier.cpp
  USES vkmr_input vkmr_store)
