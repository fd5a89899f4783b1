vkmr_library(dataset
  SOURCES decompress.cpp file_hashes.cpp folder_listing.cpp folder_records.cpp joined_files.cpp
          named_input.cpp own_outputs.cpp read_dataset.cpp
  USES vkmr_job)

vkmr_use(vkmr_dataset GZIP zlib.h LIBRARY z SOURCE gzip.cpp)
vkmr_use(vkmr_dataset ZSTD zstd.h LIBRARY zstd SOURCE zstd.cpp)
