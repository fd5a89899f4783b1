vkmr_library(diff
  SOURCES align.cpp anchors.cpp compare.cpp data_side.cpp few_edits.cpp leaf_queue.cpp
  USES vkmr_dataset)
