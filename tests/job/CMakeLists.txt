vkmr_test(job FOLDERS job USES vkmr_operations)
