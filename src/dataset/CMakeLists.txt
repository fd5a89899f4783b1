# libvkmr takes only the first of these, so that it needs no decompressor.
vkmr_library(records SOURCES pushed_bytes.cpp read_block.cpp read_input.cpp USES vkmr_formats)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

vkmr_library(dataset
  SOURCES chunk_roots.cpp exclusions.cpp file_chunks.cpp file_hashes.cpp folder_listing.cpp
          folder_records.cpp joined_files.cpp joined_lines.cpp read_dataset.cpp verity_tree.cpp
  USES vkmr_archive vkmr_engine vkmr_records)
