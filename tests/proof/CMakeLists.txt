vkmr_test(proof
  SOURCES align_test.cpp definitions.cpp formats_test.cpp prover_test.cpp state_test.cpp trees.cpp
          vectors_test.cpp verifier_test.cpp
  USES vkmr_diff
  FILTER -PublicVectors.*)
vkmr_cases(proof_vectors proof PublicVectors.*)
