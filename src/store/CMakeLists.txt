vkmr_library(store
  SOURCES checked_tiles.cpp leaf_scan.cpp
  USES vkmr_tree)
