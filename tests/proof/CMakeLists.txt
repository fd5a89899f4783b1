vkmr_test(proof
  FOLDERS store proof formats diff
  USES vkmr_diff
  FILTER -PublicVectors.*)
vkmr_cases(proof_vectors proof PublicVectors.*)
