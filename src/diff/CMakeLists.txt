vkmr_library(diff
  SOURCES align.cpp anchors.cpp few_edits.cpp file_changes.cpp leaf_queue.cpp record_finder.cpp
  USES vkmr_formats)
