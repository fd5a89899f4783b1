vkmr_library(store SOURCES spool.cpp tiled_tree.cpp USES vkmr_tree)
