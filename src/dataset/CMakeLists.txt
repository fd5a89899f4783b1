vkmr_library(dataset
  SOURCES chunk_roots.cpp exclusions.cpp file_chunks.cpp file_hashes.cpp folder_listing.cpp
          folder_records.cpp joined_files.cpp joined_lines.cpp pushed_bytes.cpp read_block.cpp
          read_dataset.cpp read_input.cpp verity_tree.cpp
  USES vkmr_archive vkmr_engine vkmr_formats)
