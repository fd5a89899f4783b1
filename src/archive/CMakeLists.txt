vkmr_library(archive SOURCES bgzf.cpp decompress.cpp USES vkmr_input)
target_link_libraries(vkmr_archive PRIVATE ${CMAKE_DL_LIBS})

vkmr_use(vkmr_archive ZSTD zstd.h LIBRARY zstd SOURCE zstd.cpp)
# ISA-L is opened at run time.
if(NOT WIN32)
  vkmr_use(vkmr_archive GZIP isa-l/igzip_lib.h SOURCE gzip.cpp)
endif()
