vkmr_library(archive SOURCES bgzf.cpp decompress.cpp USES vkmr_input)
target_link_libraries(vkmr_archive PRIVATE ${CMAKE_DL_LIBS})

# The program has libzstd in it. libvkmr compiles zstd.cpp again, to open libzstd at run time.
if(PROJECT_IS_TOP_LEVEL)
  vkmr_use(vkmr_archive ZSTD zstd.h LIBRARY zstd SOURCE zstd.cpp)
elseif(NOT WIN32)
  vkmr_use(vkmr_archive ZSTD zstd.h)
endif()
set_source_files_properties(zstd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# ISA-L is opened at run time.
if(NOT WIN32)
  vkmr_use(vkmr_archive GZIP isa-l/igzip_lib.h SOURCE gzip.cpp)
endif()
