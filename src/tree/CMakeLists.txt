vkmr_library(tree SOURCES compact_range.cpp odd_node.cpp USES vkmr_hash)
