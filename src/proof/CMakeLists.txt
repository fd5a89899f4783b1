vkmr_library(proof
  SOURCES capture.cpp claim_list.cpp climb.cpp given_record.cpp held_tree.cpp leaf_matches.cpp partial_tree.cpp
          path_walker.cpp prover.cpp sorted_pair_proof.cpp verifier.cpp
  USES vkmr_input vkmr_store)
