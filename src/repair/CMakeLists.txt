vkmr_library(repair SOURCES file_mender.cpp mirror.cpp USES vkmr_diff vkmr_net)
