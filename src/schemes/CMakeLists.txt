vkmr_library(schemes SOURCES table.cpp USES vkmr_tree)
