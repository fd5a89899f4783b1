vkmr_library(store
  SOURCES checked_tiles.cpp
  USES vkmr_tree)
