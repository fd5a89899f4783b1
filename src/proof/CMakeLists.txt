vkmr_library(proof
  SOURCES capture.cpp partial_tree.cpp path_walker.cpp proof.cpp record_search.cpp spool.cpp
          verifier.cpp whole_tree.cpp
  USES vkmr_merkle vkmr_os)
