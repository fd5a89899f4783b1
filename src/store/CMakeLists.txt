vkmr_library(store
  SOURCES checked_tiles.cpp leaf_scan.cpp spool.cpp tile_reader.cpp tiled_tree.cpp
  USES vkmr_tree)
