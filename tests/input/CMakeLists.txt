vkmr_test(input FOLDERS spec input archive dataset log SOURCES ../engines/samples.cpp USES vkmr_dataset vkmr_job vkmr_log)
