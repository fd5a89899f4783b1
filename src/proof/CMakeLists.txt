vkmr_library(proof
  SOURCES capture.cpp partial_tree.cpp path_walker.cpp proof.cpp prover.cpp record_search.cpp
          verifier.cpp
  USES vkmr_input vkmr_store)
