vkmr_test(proof
  FOLDERS store proof formats diff
  USES vkmr_diff vkmr_job
  FILTER -PublicVectors.*)
vkmr_cases(proof_vectors proof PublicVectors.*)
