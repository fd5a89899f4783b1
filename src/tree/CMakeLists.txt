vkmr_library(tree SOURCES compact_range.cpp USES vkmr_hash)
