vkmr_library(store SOURCES spool.cpp tile_reader.cpp tiled_tree.cpp USES vkmr_tree)
